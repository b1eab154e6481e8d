# For a cluster with no GPU. A lane works on one block, with one core.
gpu:
  enabled: false
services:
  segment:
    replicas: 1
    maxReplicas: 16
    lag: 16
    settings: {LANES: 2}
    resources: {requests: {cpu: "2", memory: 1Gi}, limits: {memory: 4Gi}}
  classify:
    replicas: 1
    maxReplicas: 8
    lag: 16
    settings: {LANES: 2}
    resources: {requests: {cpu: "1", memory: 1Gi}, limits: {memory: 4Gi}}
