{{/* Templates that take a list are given the root, and then a component's name. */}}

{{- define "landwatch.name" -}}
{{ (first .).Release.Name | trunc 36 | trimSuffix "-" }}-{{ last . }}
{{- end }}

{{- define "landwatch.release" -}}
app.kubernetes.io/name: landwatch
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "landwatch.selector" -}}
{{ include "landwatch.release" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "landwatch.labels" -}}
{{ include "landwatch.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{- define "landwatch.metadata" -}}
metadata:
  name: {{ include "landwatch.name" . }}
  labels: {{- include "landwatch.labels" . | nindent 4 }}
{{- end }}

{{- define "landwatch.publicUrl" -}}
{{- if .Values.publicUrl }}{{ .Values.publicUrl | trimSuffix "/" }}
{{- else if .Values.ingress.enabled }}http{{ if .Values.ingress.tlsSecret }}s{{ end }}://{{ .Values.ingress.host }}
{{- else }}http://localhost:8000
{{- end }}
{{- end }}

{{- define "landwatch.s3PublicUrl" -}}
{{- if .Values.s3.publicUrl }}{{ .Values.s3.publicUrl }}
{{- else if and .Values.ingress.enabled .Values.ingress.s3Host }}http{{ if .Values.ingress.tlsSecret }}s{{ end }}://{{ .Values.ingress.s3Host }}
{{- else if .Values.trial.minio.enabled }}http://localhost:9000
{{- else }}{{ .Values.s3.url }}
{{- end }}
{{- end }}
