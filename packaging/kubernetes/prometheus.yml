# For your Prometheus's configuration. Mount the Secret named pgsoak-reader into its pod. The drivers serve no metrics.
scrape_configs:
  - job_name: pgsoak
    authorization:
      credentials_file: /etc/prometheus/secrets/pgsoak-reader/read-token
    kubernetes_sd_configs:
      - role: pod
        selectors:
          - role: pod
            label: app.kubernetes.io/name=pgsoak,app.kubernetes.io/component=daemon
    relabel_configs:
      # A new pod is the same soak.
      - source_labels: [__meta_kubernetes_namespace]
        target_label: instance
