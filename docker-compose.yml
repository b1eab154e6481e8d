# (umask 077; deploy/secrets.sh > .env)
# docker compose up --build --detach
# Profiles: gpu, observability. See docs/deploy.md.
name: landwatch

x-environment: &environment
  LANDWATCH_DATABASE_URL: postgresql://landwatch:${POSTGRES_PASSWORD:?run deploy/secrets.sh > .env}@postgres:5432/landwatch
  LANDWATCH_NATS_URL: nats://landwatch:${NATS_PASSWORD:?run deploy/secrets.sh > .env}@nats:4222
  LANDWATCH_S3_URL: http://minio:9000
  LANDWATCH_S3_ACCESS_KEY: ${S3_ACCESS_KEY:?run deploy/secrets.sh > .env}
  LANDWATCH_S3_SECRET_KEY: ${S3_SECRET_KEY:?run deploy/secrets.sh > .env}
  LANDWATCH_S3_PUBLIC_URL: ${S3_PUBLIC_URL:-http://localhost:9000}
  LANDWATCH_PUBLIC_URL: ${PUBLIC_URL:-http://localhost:8000}
  LANDWATCH_SMTP_FROM: ${SMTP_FROM:-}
  LANDWATCH_TRUSTED_PROXIES: ${TRUSTED_PROXIES:-}
  LANDWATCH_IMAGERY_DAYS: ${IMAGERY_DAYS:-}
  OTEL_EXPORTER_OTLP_ENDPOINT: ${OTEL_EXPORTER_OTLP_ENDPOINT:-}

x-confined: &confined
  restart: unless-stopped
  security_opt: [no-new-privileges:true]
  logging:
    driver: json-file
    options: {max-size: 20m, max-file: "3"}

x-job: &job
  <<: *confined
  image: ${LANDWATCH_IMAGE:-landwatch:0.1.0}
  environment: *environment
  read_only: true
  cap_drop: [ALL]
  init: true
  volumes: [scratch:/scratch]

x-service: &service
  <<: *job
  stop_grace_period: 30s
  depends_on:
    bootstrap: {condition: service_completed_successfully}
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:9464/readyz')"]
    interval: 15s
    timeout: 10s
    start_period: 60s

x-on-gpu: &on-gpu
  <<: *service
  profiles: [gpu]
  image: ${LANDWATCH_IMAGE:-landwatch:0.1.0}-gpu
  deploy:
    resources:
      reservations:
        devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

services:
  nats:
    <<: *confined
    image: ${NATS_IMAGE:-nats:2.11-alpine}
    command: [--jetstream, --store_dir=/data, --port=4222, --http_port=8222, --user=landwatch, "--pass=${NATS_PASSWORD}"]
    volumes: [nats:/data]
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8222/healthz"]
      interval: 5s

  minio:
    <<: *confined
    image: ${MINIO_IMAGE:-pgsty/silo:RELEASE.2026-08-06T00-00-00Z}
    command: [server, /data/objects, "--address=:9000"]
    environment:
      MINIO_ROOT_USER: ${S3_ACCESS_KEY}
      MINIO_ROOT_PASSWORD: ${S3_SECRET_KEY}
      MINIO_UPDATE: "off"
      MINIO_BROWSER: "off"
      MINIO_API_CORS_ALLOW_ORIGIN: ${PUBLIC_URL:-http://localhost:8000}
      MINIO_NOTIFY_NATS_ENABLE_LANDWATCH: "on"
      MINIO_NOTIFY_NATS_ADDRESS_LANDWATCH: nats:4222
      MINIO_NOTIFY_NATS_USERNAME_LANDWATCH: landwatch
      MINIO_NOTIFY_NATS_PASSWORD_LANDWATCH: ${NATS_PASSWORD}
      MINIO_NOTIFY_NATS_SUBJECT_LANDWATCH: landwatch.v1.object.created
      MINIO_NOTIFY_NATS_JETSTREAM_LANDWATCH: "on"
      MINIO_NOTIFY_NATS_QUEUE_DIR_LANDWATCH: /data/events
    ports: ["${LISTEN_ON:-127.0.0.1}:9000:9000"]
    volumes: [minio:/data]
    depends_on:
      nats: {condition: service_healthy}
    healthcheck:
      test: [CMD, curl, -fs, "http://127.0.0.1:9000/minio/health/live"]
      interval: 5s

  postgres:
    <<: *confined
    image: ${POSTGIS_IMAGE:-postgis/postgis:18-3.6}
    command: [postgres, --max_connections=300, --jit=off]
    environment:
      POSTGRES_USER: landwatch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
      POSTGRES_DB: landwatch
    shm_size: 256m
    volumes: [postgres:/var/lib/postgresql]
    healthcheck:
      test: [CMD, pg_isready, -q, -h, 127.0.0.1, -U, landwatch]
      interval: 5s
      start_period: 60s

  bootstrap:
    <<: *job
    build: {context: ., target: cpu}
    command: [serve, bootstrap]
    restart: on-failure
    environment:
      <<: *environment
      LANDWATCH_ADMIN_TOKEN: ${ADMIN_TOKEN:?run deploy/secrets.sh > .env}
      LANDWATCH_S3_EVENT_ARN: arn:minio:sqs::LANDWATCH:nats
    depends_on:
      nats: {condition: service_healthy}
      minio: {condition: service_started}
      postgres: {condition: service_healthy}

  ingest: {<<: *service, command: [serve, ingest]}
  preprocess: {<<: *service, command: [serve, preprocess]}
  segment: {<<: *service, command: [serve, segment], scale: "${CPU_WORKERS:-1}"}
  classify: {<<: *service, command: [serve, classify], scale: "${CPU_WORKERS:-1}"}
  change-detect: {<<: *service, command: [serve, change-detect]}
  ledger-audit: {<<: *service, command: [serve, ledger-audit]}

  notifier:
    <<: *service
    command: [serve, notifier]
    environment:
      <<: *environment
      LANDWATCH_SMTP_URL: ${SMTP_URL:-}

  portal:
    <<: *service
    command: [serve, portal]
    ports: ["${LISTEN_ON:-127.0.0.1}:8000:8000"]

  segment-gpu: {<<: *on-gpu, command: [serve, segment], build: {context: ., target: gpu}}
  classify-gpu: {<<: *on-gpu, command: [serve, classify]}

  prometheus:
    <<: *confined
    profiles: [observability]
    image: prom/prometheus:v3.5.0
    volumes:
      - ./deploy/compose/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/helm/landwatch/files/rules.yml:/etc/prometheus/rules.yml:ro
      - prometheus:/prometheus

  jaeger:
    <<: *confined
    profiles: [observability]
    image: jaegertracing/jaeger:2.10.0
    ports: ["127.0.0.1:16686:16686"]

  grafana:
    <<: *confined
    profiles: [observability]
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/secrets.sh > .env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./deploy/compose/grafana-sources.yml:/etc/grafana/provisioning/datasources/landwatch.yml:ro
      - ./deploy/compose/grafana-dashboards.yml:/etc/grafana/provisioning/dashboards/landwatch.yml:ro
      - ./deploy/helm/landwatch/files/dashboard.json:/etc/grafana/dashboards/landwatch.json:ro
      - grafana:/var/lib/grafana

volumes: {nats: {}, minio: {}, postgres: {}, scratch: {}, prometheus: {}, grafana: {}}
