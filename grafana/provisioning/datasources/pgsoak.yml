apiVersion: 1

datasources:
  - name: pgsoak
    uid: pgsoak-prometheus
    type: prometheus
    access: proxy
    # From Grafana's environment, where compose.yml sets it.
    url: $PROMETHEUS_URL
    jsonData:
      # The scrape interval. Grafana sizes the windows of rates by it.
      timeInterval: 5s
