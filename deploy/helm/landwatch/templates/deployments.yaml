{{- range $name, $own := .Values.services }}
{{- $id := list $ $name }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "landwatch.metadata" $id }}
spec:
  {{- if not (and $.Values.keda.enabled $own.consumers) }}
  replicas: {{ max 1 $own.replicas }}
  {{- end }}
  {{- if and $own.gpu $.Values.gpu.enabled }}
  strategy: # An extra pod would wait for a GPU that the old one holds.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  {{- end }}
  selector:
    matchLabels: {{- include "landwatch.selector" $id | nindent 6 }}
  template:
    metadata:
      labels: {{- include "landwatch.labels" $id | nindent 8 }}
    spec:
      {{- include "landwatch.pod" (list $ $name $own) | nindent 6 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "landwatch.selector" $id | nindent 14 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "landwatch.metadata" $id }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "landwatch.selector" $id | nindent 6 }}
{{- end }}
