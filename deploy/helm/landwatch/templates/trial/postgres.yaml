{{- define "landwatch.postgres" -}}
args: [postgres, --max_connections=300, --jit=off]
env:
{{ include "landwatch.secret" (list . "POSTGRES_PASSWORD" "POSTGRES_PASSWORD") }}
- {name: POSTGRES_USER, value: landwatch}
- {name: POSTGRES_DB, value: landwatch}
- {name: PGDATA, value: /data/postgres}
readinessProbe:
  exec: {command: [pg_isready, -q, -h, 127.0.0.1, -U, landwatch]}
{{- end }}

{{- if .Values.trial.postgres.enabled }}
{{ include "landwatch.server" (list . "postgres" 999 (dict "sql" 5432) "landwatch.postgres") }}
{{- end }}
