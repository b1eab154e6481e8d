{{/* One server with its volume at /data: root, name, user, ports by name, the container's own part. */}}
{{- define "landwatch.server" -}}
{{- $root := first . }}{{ $name := index . 1 }}{{ $ports := index . 3 }}
{{- $id := list $root $name }}{{ $own := get $root.Values.trial $name -}}
apiVersion: v1
kind: Service
{{ include "landwatch.metadata" $id }}
spec:
  selector: {{- include "landwatch.selector" $id | nindent 4 }}
  ports:
    {{- range $port, $number := $ports }}
    - {name: {{ $port }}, port: {{ $number }}}
    {{- end }}
---
apiVersion: apps/v1
kind: StatefulSet
{{ include "landwatch.metadata" $id }}
spec:
  serviceName: {{ include "landwatch.name" $id }}
  selector:
    matchLabels: {{- include "landwatch.selector" $id | nindent 6 }}
  template:
    metadata:
      labels: {{- include "landwatch.selector" $id | nindent 8 }}
    spec:
      {{- include "landwatch.restrictedPod" (index . 2) | nindent 6 }}
      imagePullSecrets: {{ toJson $root.Values.image.pullSecrets }}
      volumes: [{name: tmp, emptyDir: {}}]
      containers:
        - name: {{ $name }}
          image: {{ quote $own.image }}
          {{- include "landwatch.restrictedContainer" . | nindent 10 }}
          resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 2Gi}}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
            {{- if eq $name "postgres" }}
            - {name: tmp, mountPath: /var/run/postgresql, subPath: run}
            {{- end }}
          {{- include (last .) $root | nindent 10 }}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $root.Values.trial.storageClass }}
        storageClassName: {{ . }}
        {{- end }}
        resources: {requests: {storage: {{ $own.storage }}}}
{{- end }}
