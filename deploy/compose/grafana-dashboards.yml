apiVersion: 1
providers:
  - name: landwatch
    type: file
    options: {path: /etc/grafana/dashboards}
