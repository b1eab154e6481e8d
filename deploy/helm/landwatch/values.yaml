# For a cluster with GPU nodes and KEDA, and with NATS, S3 and PostGIS outside the chart.
# Add values-cpu.yaml for one with no GPU, and values-trial.yaml to bring up the three servers.

image:
  repository: landwatch # Build the Dockerfile's two targets, and push them to your registry.
  tag: "" # By default the chart's appVersion. GPU pods add "-gpu".
  pullPolicy: IfNotPresent
  pullSecrets: []

# The name of a Secret that you make. The chart holds no secret itself. Its keys:
#   DATABASE_URL    postgresql://USER:PASSWORD@HOST/NAME?sslmode=verify-full
#   NATS_URL        tls://USER:PASSWORD@HOST:4222, or several with commas between
#   S3_ACCESS_KEY, S3_SECRET_KEY
#   ADMIN_TOKEN     the first admin's, of 24 characters or more
#   SMTP_URL        optional
# A trial takes POSTGRES_PASSWORD and NATS_PASSWORD in place of the first two.
secret: landwatch

# A ConfigMap whose ca.crt holds every authority to trust, public ones too, if yours is private.
trustedAuthorities: ""

s3:
  url: "" # Required, unless trial.minio is on.
  publicUrl: "" # As browsers and uploaders reach it. By default from ingress.s3Host, or else url.
  bucket: landwatch
  region: us-east-1
  eventArn: "" # The store's target for bucket events. Without one, a sweep finds loose objects.

nats:
  monitoringEndpoint: "" # HOST:8222. KEDA requires it, unless trial.nats is on.
  monitoringHttps: false
  account: $G
  replicas: 1 # Of the stream. Use 3 on a NATS cluster.

publicUrl: "" # The portal as people reach it. By default from ingress.host.
smtpFrom: ""
otlpEndpoint: "" # Such as http://collector.monitoring:4318

# Any other LANDWATCH_* variable, without the prefix. See docs/services.md.
settings:
  BLOCKS_IN_FLIGHT: 256
  IMAGERY_DAYS: "" # Originals are kept for ever unless this is set.

gpu:
  enabled: true
  nodeSelector: {nvidia.com/gpu.present: "true"}
  tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]

keda:
  enabled: true
  pollingSeconds: 5
  cooldownSeconds: 300

# Each service may also set nodeSelector, tolerations, affinity and settings of its own.
# KEDA adds a pod for every `lag` messages, up to maxReplicas. Without it, there is at least one.
services:
  ingest:
    consumers: [object-created, file-arrived, upload-received]
    replicas: 1
    maxReplicas: 4
    lag: 4
    scratch: 100Gi
    resources: {requests: {cpu: 250m, memory: 512Mi}, limits: {memory: 2Gi}}
  preprocess:
    consumers: [survey-ingested, survey-mapped, site-changed]
    replicas: 1
    maxReplicas: 16
    lag: 2
    scratch: 100Gi
    resources: {requests: {cpu: "1", memory: 2Gi}, limits: {memory: 6Gi}}
  segment:
    consumers: [block-ready]
    gpu: true
    replicas: 0
    maxReplicas: 4
    lag: 64
    scratch: 10Gi
    resources: {requests: {cpu: "2", memory: 4Gi}, limits: {memory: 8Gi}}
  classify:
    consumers: [block-segmented]
    gpu: true
    replicas: 0
    maxReplicas: 4
    lag: 64
    scratch: 10Gi
    resources: {requests: {cpu: "2", memory: 4Gi}, limits: {memory: 8Gi}}
  change-detect:
    consumers: [survey-mapped, site-changed]
    replicas: 1
    maxReplicas: 16
    lag: 2
    scratch: 1Gi
    resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {memory: 4Gi}}
  ledger-audit:
    consumers: [survey-compared, layer-updated]
    replicas: 1
    maxReplicas: 8
    lag: 4
    scratch: 1Gi
    resources: {requests: {cpu: 250m, memory: 1Gi}, limits: {memory: 4Gi}}
  notifier:
    consumers: [findings-raised]
    replicas: 1
    maxReplicas: 2
    lag: 50
    scratch: 1Gi
    resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 2Gi}}
  portal:
    replicas: 2
    scratch: 100Gi
    resources: {requests: {cpu: 250m, memory: 512Mi}, limits: {memory: 4Gi}}

bootstrap:
  scratch: 1Gi
  resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 1Gi}}

backup:
  claim: "" # A PersistentVolumeClaim of yours. With it, a CronJob runs `landwatch backup`.
  schedule: 0 2 * * *
  restore: false # Fills a new release from that claim, in place of backing it up.

ingress:
  enabled: false
  className: ""
  host: ""
  s3Host: "" # Publishes the trial's MinIO, for uploads from browsers and S3 clients.
  tlsSecret: ""
  # Whose X-Forwarded-* headers the portal believes. Narrow it to your ingress controller.
  trustedProxies: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: "0"
    nginx.ingress.kubernetes.io/proxy-request-buffering: "off"
    nginx.ingress.kubernetes.io/proxy-read-timeout: "600"

networkPolicy:
  enabled: true
  # Who may reach the portal and the trial's MinIO, and who may read metrics and consumer lag.
  publicFrom: [{namespaceSelector: {}}]
  monitoringFrom: [{namespaceSelector: {}}]
  # Where the servers outside the chart, and the OTLP collector, are. DNS is always allowed.
  serverEgress:
    - ports: [{port: 443}, {port: 4222}, {port: 4318}, {port: 5432}, {port: 9000}]
  # Where alerts may go: anywhere but link-local addresses.
  alertEgress:
    - to:
        - ipBlock: {cidr: 0.0.0.0/0, except: [169.254.0.0/16]}
        - ipBlock: {cidr: "2000::/3"}
        - namespaceSelector: {}

monitoring:
  enabled: false # A PodMonitor, alert rules and a dashboard. It needs the Prometheus operator.
  labels: {}

# Single copies with no TLS, for a trial only.
trial:
  storageClass: ""
  nats: {enabled: false, image: "nats:2.11-alpine", storage: 2Gi}
  minio: {enabled: false, image: "pgsty/silo:RELEASE.2026-08-06T00-00-00Z", storage: 100Gi}
  postgres: {enabled: false, image: "postgis/postgis:18-3.6", storage: 10Gi}
