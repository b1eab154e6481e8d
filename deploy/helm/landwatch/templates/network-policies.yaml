{{- with .Values.networkPolicy }}
{{- if .enabled }}
# Whatever the policies in this file do not allow is refused, in both directions.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "landwatch.metadata" (list $ "all") }}
spec:
  podSelector:
    matchLabels: {{- include "landwatch.release" $ | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: {{ toJson .monitoringFrom }}
      ports: [{port: 9464}, {port: 8222}]
    - from: &release
        - podSelector:
            matchLabels: {{- include "landwatch.release" $ | nindent 14 }}
      ports: &servers [{port: 4222}, {port: 5432}, {port: 9000}]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - {to: *release, ports: *servers}
    {{- range .serverEgress }}
    - {{ toJson . }}
    {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "landwatch.metadata" (list $ "public") }}
spec:
  podSelector:
    matchLabels: {{- include "landwatch.release" $ | nindent 6 }}
    matchExpressions: [{key: app.kubernetes.io/component, operator: In, values: [portal, minio]}]
  policyTypes: [Ingress]
  ingress:
    - from: {{ toJson .publicFrom }}
      ports: [{port: 8000}, {port: 9000}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "landwatch.metadata" (list $ "notifier") }}
spec:
  podSelector:
    matchLabels: {{- include "landwatch.selector" (list $ "notifier") | nindent 6 }}
  policyTypes: [Egress]
  egress: {{ toJson .alertEgress }}
{{- end }}
{{- end }}
