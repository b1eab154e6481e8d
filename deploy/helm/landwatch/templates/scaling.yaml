{{- if .Values.keda.enabled }}
{{- $endpoint := printf "%s.%s.svc:8222" (include "landwatch.name" (list . "nats")) .Release.Namespace }}
{{- if not .Values.trial.nats.enabled }}
{{- $endpoint = required "Set nats.monitoringEndpoint, or keda.enabled=false." .Values.nats.monitoringEndpoint }}
{{- end }}
{{- range $name, $own := .Values.services }}
{{- if $own.consumers }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
{{ include "landwatch.metadata" (list $ $name) }}
spec:
  scaleTargetRef: {name: {{ include "landwatch.name" (list $ $name) }}}
  {{- /* The others have work that no message announces: sweeps, retries and tidying. */}}
  minReplicaCount: {{ max $own.replicas (has $name (list "segment" "classify") | ternary 0 1) }}
  maxReplicaCount: {{ $own.maxReplicas }}
  pollingInterval: {{ $.Values.keda.pollingSeconds }}
  cooldownPeriod: {{ $.Values.keda.cooldownSeconds }}
  fallback: {failureThreshold: 6, replicas: {{ max 1 $own.replicas }}}
  triggers:
    {{- range $own.consumers }}
    - type: nats-jetstream
      metadata:
        natsServerMonitoringEndpoint: {{ quote $endpoint }}
        useHttps: {{ quote $.Values.nats.monitoringHttps }}
        account: {{ quote $.Values.nats.account }}
        stream: landwatch
        consumer: {{ $name }}_{{ . }}_v1
        lagThreshold: {{ quote $own.lag }}
    {{- end }}
{{- end }}
{{- end }}
{{- end }}
