{{- define "landwatch.minio" -}}
args: [server, /data/objects, "--address=:9000"]
env:
{{ include "landwatch.secret" (list . "MINIO_ROOT_USER" "S3_ACCESS_KEY") }}
{{ include "landwatch.secret" (list . "MINIO_ROOT_PASSWORD" "S3_SECRET_KEY") }}
- {name: HOME, value: /tmp}
- {name: MINIO_UPDATE, value: "off"}
- {name: MINIO_BROWSER, value: "off"}
- {name: MINIO_API_CORS_ALLOW_ORIGIN, value: {{ include "landwatch.publicUrl" . | quote }}}
{{- if .Values.trial.nats.enabled }}
{{ include "landwatch.secret" (list . "MINIO_NOTIFY_NATS_PASSWORD_LANDWATCH" "NATS_PASSWORD") }}
- {name: MINIO_NOTIFY_NATS_ENABLE_LANDWATCH, value: "on"}
- {name: MINIO_NOTIFY_NATS_ADDRESS_LANDWATCH, value: "{{ include "landwatch.name" (list . "nats") }}:4222"}
- {name: MINIO_NOTIFY_NATS_USERNAME_LANDWATCH, value: landwatch}
- {name: MINIO_NOTIFY_NATS_SUBJECT_LANDWATCH, value: landwatch.v1.object.created}
- {name: MINIO_NOTIFY_NATS_JETSTREAM_LANDWATCH, value: "on"}
- {name: MINIO_NOTIFY_NATS_QUEUE_DIR_LANDWATCH, value: /data/events}
{{- end }}
readinessProbe:
  httpGet: {path: /minio/health/ready, port: 9000}
{{- end }}

{{- if .Values.trial.minio.enabled }}
{{ include "landwatch.server" (list . "minio" 10001 (dict "http" 9000) "landwatch.minio") }}
{{- end }}
