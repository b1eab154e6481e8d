{{- if .Values.monitoring.enabled }}
{{- $metadata := include "landwatch.metadata" (list . "monitoring") | fromYaml }}
{{- $_ := mergeOverwrite $metadata.metadata.labels .Values.monitoring.labels }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
{{ toYaml $metadata }}
spec:
  selector:
    matchLabels: {{- include "landwatch.release" . | nindent 6 }}
  podMetricsEndpoints:
    - port: monitor
      relabelings:
        - {targetLabel: job, replacement: landwatch}
        - {targetLabel: component, sourceLabels: [__meta_kubernetes_pod_container_name]}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ toYaml $metadata }}
spec: {{- .Files.Get "files/rules.yml" | nindent 2 }}
---
apiVersion: v1
kind: ConfigMap
{{ include "landwatch.metadata" (list . "dashboard") }}
    grafana_dashboard: "1"
data:
  landwatch.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
