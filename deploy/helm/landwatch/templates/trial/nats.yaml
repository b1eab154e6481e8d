{{- define "landwatch.nats" -}}
args: [--jetstream, --store_dir=/data, --port=4222, --http_port=8222, --user=landwatch, "--pass=$(NATS_PASSWORD)"]
env:
{{ include "landwatch.secret" (list . "NATS_PASSWORD" "NATS_PASSWORD") }}
readinessProbe:
  httpGet: {path: /healthz, port: 8222}
{{- end }}

{{- if .Values.trial.nats.enabled }}
{{ include "landwatch.server" (list . "nats" 10001 (dict "client" 4222 "lag" 8222) "landwatch.nats") }}
{{- end }}
