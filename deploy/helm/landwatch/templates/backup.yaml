{{- with .Values.backup }}
{{- if .claim }}
{{- $own := merge (dict "claim" .claim "args" (list (.restore | ternary "restore" "backup") "/backup")) $.Values.bootstrap }}
{{- if .restore }}
apiVersion: batch/v1
kind: Job
{{ include "landwatch.metadata" (list $ "restore") }}
spec:
  backoffLimit: 0
  template:
    metadata:
      labels: {{- include "landwatch.labels" (list $ "restore") | nindent 8 }}
    spec:
      restartPolicy: Never
      {{- include "landwatch.pod" (list $ "restore" $own) | nindent 6 }}
{{- else }}
apiVersion: batch/v1
kind: CronJob
{{ include "landwatch.metadata" (list $ "backup") }}
spec:
  schedule: {{ quote .schedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        metadata:
          labels: {{- include "landwatch.labels" (list $ "backup") | nindent 12 }}
        spec:
          restartPolicy: OnFailure
          {{- include "landwatch.pod" (list $ "backup" $own) | nindent 10 }}
{{- end }}
{{- end }}
{{- end }}
