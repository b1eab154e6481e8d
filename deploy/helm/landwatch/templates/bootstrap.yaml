{{- /* Not a hook: a trial's servers do not exist before the install, and after it `--wait` would
wait for services that wait for this job. A Job cannot be changed, so its content names it. */}}
{{- $pod := include "landwatch.pod" (list . "bootstrap" .Values.bootstrap) }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "landwatch.name" (list . "bootstrap") }}-{{ print .Release.Revision .Chart.AppVersion $pod | sha256sum | trunc 8 }}
  labels: {{- include "landwatch.labels" (list . "bootstrap") | nindent 4 }}
spec:
  backoffLimit: 10
  template:
    metadata:
      labels: {{- include "landwatch.labels" (list . "bootstrap") | nindent 8 }}
    spec:
      restartPolicy: OnFailure
      {{- $pod | nindent 6 }}
