apiVersion: 1

providers:
  - name: pgsoak
    folder: pgsoak
    type: file
    options:
      path: /etc/grafana/dashboards
