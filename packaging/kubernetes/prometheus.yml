# For your Prometheus's configuration. Mount the Secret named pgsoak into its pod. The drivers serve no metrics of their own.
scrape_configs:
  - job_name: pgsoak
    authorization:
      credentials_file: /etc/prometheus/secrets/pgsoak/token
    kubernetes_sd_configs:
      - role: pod
        selectors:
          - role: pod
            label: app.kubernetes.io/name=pgsoak,app.kubernetes.io/component=daemon
    relabel_configs:
      # A new pod is the same soak.
      - source_labels: [__meta_kubernetes_namespace]
        target_label: instance
