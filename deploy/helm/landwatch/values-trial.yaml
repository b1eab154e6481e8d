# Everything in one namespace, on any cluster: the three servers, no GPU and no KEDA.
trial:
  nats: {enabled: true}
  minio: {enabled: true}
  postgres: {enabled: true}
gpu:
  enabled: false
keda:
  enabled: false
settings:
  BLOCKS_IN_FLIGHT: 16
  LANES: 2
services:
  preprocess: {resources: {requests: {cpu: 250m, memory: 512Mi}}}
  segment: {resources: {requests: {cpu: 250m, memory: 1Gi}}}
  classify: {resources: {requests: {cpu: 250m, memory: 512Mi}}}
  change-detect: {resources: {requests: {cpu: 100m, memory: 512Mi}}}
  ledger-audit: {resources: {requests: {cpu: 100m, memory: 512Mi}}}
  portal: {replicas: 1}
