global:
  evaluation_interval: 15s

rule_files:
  - rules.yml

scrape_configs:
  - job_name: pgsoak
    # As often as pgsoak samples by default. Grafana's data source must have the same timeInterval.
    scrape_interval: 5s
    static_configs:
      # One for each pgsoak. It refuses a name that is neither its own nor in its access.hosts.
      - targets: ["127.0.0.1:8080"]
    # A pgsoak that listens beyond loopback needs a token. Copy read-token from its data directory:
    # authorization:
    #   credentials_file: /etc/prometheus/pgsoak.read-token
