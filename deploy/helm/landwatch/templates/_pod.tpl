{{/* What the restricted profile asks of a pod that runs as this user. */}}
{{- define "landwatch.restrictedPod" -}}
automountServiceAccountToken: false
enableServiceLinks: false {{- /* They would set variables that start with LANDWATCH_. */}}
securityContext:
  runAsNonRoot: true
  runAsUser: {{ . }}
  runAsGroup: {{ . }}
  fsGroup: {{ . }}
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
{{- end }}

{{- define "landwatch.restrictedContainer" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* The pod of a service, or of a job: root, name, its values. */}}
{{- define "landwatch.pod" -}}
{{- $root := first . }}{{ $name := index . 1 }}{{ $own := last . }}{{ $values := $root.Values }}
{{- $gpu := and $own.gpu $values.gpu.enabled }}
{{- $placed := $gpu | empty | ternary dict $values.gpu }}
{{- $resources := deepCopy $own.resources }}
{{- if $gpu }}{{ $resources = merge $resources (dict "limits" (dict "nvidia.com/gpu" 1)) }}{{ end -}}
{{ include "landwatch.restrictedPod" 10001 }}
terminationGracePeriodSeconds: 30
imagePullSecrets: {{ toJson $values.image.pullSecrets }}
nodeSelector: {{ merge dict ($own.nodeSelector | default dict) ($placed.nodeSelector | default dict) | toJson }}
{{- with concat ($own.tolerations | default list) ($placed.tolerations | default list) }}
tolerations: {{ toJson . }}
{{- end }}
{{- with $own.affinity }}
affinity: {{ toJson . }}
{{- end }}
volumes:
  - {name: scratch, emptyDir: {sizeLimit: {{ $own.scratch }}}}
  {{- with $values.trustedAuthorities }}
  - {name: trust, configMap: {name: {{ quote . }}}}
  {{- end }}
  {{- with $own.claim }}
  - {name: backup, persistentVolumeClaim: {claimName: {{ quote . }}}}
  {{- end }}
containers:
  - name: {{ $name }}
    image: "{{ $values.image.repository }}:{{ $values.image.tag | default $root.Chart.AppVersion }}{{ if $gpu }}-gpu{{ end }}"
    imagePullPolicy: {{ $values.image.pullPolicy }}
    args: {{ $own.args | default (list "serve" $name) | toJson }}
    env: {{- include "landwatch.environment" . | trim | nindent 6 }}
    resources: {{ toJson $resources }}
    {{- include "landwatch.restrictedContainer" . | nindent 4 }}
    volumeMounts:
      - {name: scratch, mountPath: /scratch}
      {{- if $values.trustedAuthorities }}
      - {name: trust, mountPath: /trust, readOnly: true}
      {{- end }}
      {{- if $own.claim }}
      - {name: backup, mountPath: /backup}
      {{- end }}
    {{- if hasKey $values.services $name }}
    ports:
      - {name: monitor, containerPort: 9464}
      {{- if eq $name "portal" }}
      - {name: http, containerPort: 8000}
      {{- end }}
    startupProbe:
      httpGet: {path: /livez, port: monitor}
      periodSeconds: 2
      failureThreshold: 90
    livenessProbe:
      httpGet: {path: /livez, port: monitor}
      periodSeconds: 15
      timeoutSeconds: 10
      failureThreshold: 4
    readinessProbe:
      httpGet: {path: /readyz, port: monitor}
      periodSeconds: 10
      timeoutSeconds: 8
    {{- end }}
{{- end }}
