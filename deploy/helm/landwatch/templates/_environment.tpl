{{/* A variable from the Secret: root, variable, key. */}}
{{- define "landwatch.secret" -}}
- name: {{ index . 1 }}
  valueFrom:
    secretKeyRef: {name: {{ (first .).Values.secret | quote }}, key: {{ last . }}, optional: {{ eq (last .) "SMTP_URL" }}}
{{- end }}

{{/* A service's variables: root, name, its values. */}}
{{- define "landwatch.environment" -}}
{{- $root := first . }}{{ $name := index . 1 }}{{ $values := $root.Values }}
{{- if $values.trial.postgres.enabled }}
{{ include "landwatch.secret" (list $root "POSTGRES_PASSWORD" "POSTGRES_PASSWORD") }}
- name: LANDWATCH_DATABASE_URL
  value: postgresql://landwatch:$(POSTGRES_PASSWORD)@{{ include "landwatch.name" (list $root "postgres") }}:5432/landwatch
{{- else }}
{{ include "landwatch.secret" (list $root "LANDWATCH_DATABASE_URL" "DATABASE_URL") }}
{{- end }}
{{- if $values.trial.nats.enabled }}
{{ include "landwatch.secret" (list $root "NATS_PASSWORD" "NATS_PASSWORD") }}
- name: LANDWATCH_NATS_URL
  value: nats://landwatch:$(NATS_PASSWORD)@{{ include "landwatch.name" (list $root "nats") }}:4222
{{- else }}
{{ include "landwatch.secret" (list $root "LANDWATCH_NATS_URL" "NATS_URL") }}
{{- end }}
{{ include "landwatch.secret" (list $root "LANDWATCH_S3_ACCESS_KEY" "S3_ACCESS_KEY") }}
{{ include "landwatch.secret" (list $root "LANDWATCH_S3_SECRET_KEY" "S3_SECRET_KEY") }}
{{- if has $name (list "bootstrap" "restore") }}
{{ include "landwatch.secret" (list $root "LANDWATCH_ADMIN_TOKEN" "ADMIN_TOKEN") }}
{{- else if eq $name "notifier" }}
{{ include "landwatch.secret" (list $root "LANDWATCH_SMTP_URL" "SMTP_URL") }}
{{- end }}
{{- $settings := dict
  "S3_BUCKET" $values.s3.bucket
  "S3_REGION" $values.s3.region
  "S3_EVENT_ARN" $values.s3.eventArn
  "S3_PUBLIC_URL" (include "landwatch.s3PublicUrl" $root)
  "PUBLIC_URL" (include "landwatch.publicUrl" $root)
  "SMTP_FROM" $values.smtpFrom
  "TRUSTED_PROXIES" ($values.ingress.enabled | ternary $values.ingress.trustedProxies "")
  "NATS_REPLICAS" $values.nats.replicas
  "HOST" "0.0.0.0"
  "PORT" 8000
  "MONITOR_PORT" 9464
}}
{{- if not $values.trial.minio.enabled }}
{{- $_ := set $settings "S3_URL" (required "Set s3.url, or add --values values-trial.yaml." $values.s3.url) }}
{{- else }}
{{- $_ := set $settings "S3_URL" (printf "http://%s:9000" (include "landwatch.name" (list $root "minio"))) }}
{{- if $values.trial.nats.enabled }}{{ $_ := set $settings "S3_EVENT_ARN" "arn:minio:sqs::LANDWATCH:nats" }}{{ end }}
{{- end }}
{{- range $key, $value := mergeOverwrite $settings $values.settings ((last .).settings | default dict) }}
- {name: LANDWATCH_{{ $key }}, value: {{ $value | quote }}}
{{- end }}
- {name: TMPDIR, value: /scratch}
{{- with $values.otlpEndpoint }}
- {name: OTEL_EXPORTER_OTLP_ENDPOINT, value: {{ quote . }}}
{{- end }}
{{- if $values.trustedAuthorities }}
- {name: SSL_CERT_FILE, value: /trust/ca.crt}
- {name: PGSSLROOTCERT, value: /trust/ca.crt}
- {name: CURL_CA_BUNDLE, value: /trust/ca.crt}
{{- end }}
{{- end }}
