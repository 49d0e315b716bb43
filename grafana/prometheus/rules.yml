# pgsoak judges its own run. These rules pass that on, and watch pgsoak itself. Test them with
#   promtool test rules rules.test.yml
groups:
  - name: pgsoak
    rules:
      # 1 if pgsoak was last seen in the middle of a run: one that has done its run and exited is no news. While pgsoak
      # does not answer, the rule reads its own last value, and so keeps it for any length of time.
      - record: pgsoak:run_unfinished
        expr: |
          max by (instance) (last_over_time(pgsoak_run_left_seconds[5m]) <= 30) * 0
            or max by (instance) (last_over_time(pgsoak_run_active[5m]))
            or max by (instance) (last_over_time(pgsoak:run_unfinished[7d]))

      - alert: PgsoakVanished
        expr: up{job="pgsoak"} == 0 and on (instance) pgsoak:run_unfinished == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "pgsoak on {{ $labels.instance }} stopped answering in the middle of a run."

      - alert: PgsoakStuck
        expr: |
          changes(pgsoak_run_elapsed_seconds[2m]) == 0
            and pgsoak_run_active == 1
            and pgsoak_run_paused == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The run on {{ $labels.instance }} is not paused, but does not advance."

      # pgsoak has already waited out its own window.
      - alert: PgsoakProblem
        expr: pgsoak_alerts_firing{severity="problem"} > 0
        labels: {severity: warning}
        annotations:
          summary: "pgsoak on {{ $labels.instance }} has found {{ $labels.alert }}. 'pgsoak report' has the cause and advice."

      - alert: PgsoakUnsustainable
        expr: pgsoak_run_verdict{verdict="unsustainable"} == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Run {{ $labels.run }} on {{ $labels.instance }} is unsustainable."

      - alert: PgsoakForecast
        expr: pgsoak_forecast_seconds{bound="likely"} < 21600
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "pgsoak on {{ $labels.instance }} expects {{ $labels.event }} in {{ $value | humanizeDuration }}."

      # A second is far beyond any healthy TPC-C. Lower it to what your application can bear.
      - alert: PgsoakSlow
        expr: |
          histogram_quantile(0.99, sum by (instance, le) (rate(pgsoak_transaction_latency_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The 99th percentile of latency on {{ $labels.instance }} has been over a second for 10 minutes."
