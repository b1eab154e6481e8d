apiVersion: v1
kind: Service
{{ include "landwatch.metadata" (list . "portal") }}
spec:
  selector: {{- include "landwatch.selector" (list . "portal") | nindent 4 }}
  ports: [{name: http, port: 8000, targetPort: http}]
{{- with .Values.ingress }}
{{- if .enabled }}
{{- $hosts := dict (required "Set ingress.host." .host) "portal" }}
{{- if and .s3Host $.Values.trial.minio.enabled }}{{ $_ := set $hosts .s3Host "minio" }}{{ end }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "landwatch.metadata" (list $ "portal") }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ . }}
  {{- end }}
  {{- with .tlsSecret }}
  tls: [{secretName: {{ quote . }}, hosts: {{ keys $hosts | sortAlpha | toJson }}}]
  {{- end }}
  rules:
    {{- range $host, $component := $hosts }}
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ include "landwatch.name" (list $ $component) }}, port: {name: http}}
    {{- end }}
{{- end }}
{{- end }}
