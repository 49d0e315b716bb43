# In each case the rule fires for the instance "bad", and stays quiet for all others.
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: vanished
    interval: 1m
    input_series:
      - {series: 'up{job="pgsoak", instance="bad"}', values: 1x4 0x10}
      - {series: 'pgsoak_run_active{instance="bad"}', values: 1x4 stale}
      - {series: 'pgsoak_run_left_seconds{instance="bad"}', values: 3600-60x4 stale}
      - {series: 'up{job="pgsoak", instance="finished"}', values: 1x4 0x10}
      - {series: 'pgsoak_run_active{instance="finished"}', values: 1x4 stale}
      - {series: 'pgsoak_run_left_seconds{instance="finished"}', values: 243-60x4 stale}
      - {series: 'up{job="pgsoak", instance="stopped"}', values: 1x4 0x10}
      - {series: 'pgsoak_run_active{instance="stopped"}', values: 1x3 0 stale}
      - {series: 'pgsoak_run_left_seconds{instance="stopped"}', values: 3600-60x3 stale}
      - {series: 'up{job="pgsoak", instance="restarted"}', values: 1x4 0 1x10}
      - {series: 'pgsoak_run_active{instance="restarted"}', values: 1x4 stale 1x10}
      - {series: 'pgsoak_run_left_seconds{instance="restarted"}', values: 3600-60x15}
    alert_rule_test:
      - {alertname: PgsoakVanished, eval_time: 6m, exp_alerts: []}
      - alertname: PgsoakVanished
        eval_time: 8m
        exp_alerts:
          - exp_labels: {job: pgsoak, instance: bad, severity: critical}
            exp_annotations: {summary: pgsoak on bad stopped answering in the middle of a run.}

  - name: vanished for long
    interval: 1m
    input_series:
      - {series: 'up{job="pgsoak", instance="bad"}', values: 1x4 0x1600}
      - {series: 'pgsoak_run_active{instance="bad"}', values: 1x4 stale}
      - {series: 'pgsoak_run_left_seconds{instance="bad"}', values: Inf Inf Inf Inf Inf stale}
      - {series: 'up{job="pgsoak", instance="finished"}', values: 1x4 0x1600}
      - {series: 'pgsoak_run_active{instance="finished"}', values: 1x4 stale}
      - {series: 'pgsoak_run_left_seconds{instance="finished"}', values: 243-60x4 stale}
      - {series: 'up{job="pgsoak", instance="came back and was stopped"}', values: 1x4 0x99 1x4 0x1500}
      - {series: 'pgsoak_run_active{instance="came back and was stopped"}', values: 1x4 stale _x99 1x3 0 stale}
      - {series: 'pgsoak_run_left_seconds{instance="came back and was stopped"}', values: 3600-60x4 stale _x99 3300-60x3 stale}
    alert_rule_test:
      - alertname: PgsoakVanished
        eval_time: 26h
        exp_alerts:
          - exp_labels: {job: pgsoak, instance: bad, severity: critical}
            exp_annotations: {summary: pgsoak on bad stopped answering in the middle of a run.}

  - name: stuck
    interval: 30s
    input_series:
      - {series: 'pgsoak_run_elapsed_seconds{instance="bad"}', values: 0+30x9 300x20}
      - {series: 'pgsoak_run_active{instance="bad"}', values: 1x30}
      - {series: 'pgsoak_run_paused{instance="bad"}', values: 0x30}
      - {series: 'pgsoak_run_elapsed_seconds{instance="paused"}', values: 0+30x9 300x20}
      - {series: 'pgsoak_run_active{instance="paused"}', values: 1x30}
      - {series: 'pgsoak_run_paused{instance="paused"}', values: 0x9 1x20}
      - {series: 'pgsoak_run_elapsed_seconds{instance="healthy"}', values: 0+30x30}
      - {series: 'pgsoak_run_active{instance="healthy"}', values: 1x30}
      - {series: 'pgsoak_run_paused{instance="healthy"}', values: 0x30}
    alert_rule_test:
      - {alertname: PgsoakStuck, eval_time: 6m, exp_alerts: []}
      - alertname: PgsoakStuck
        eval_time: 12m
        exp_alerts:
          - exp_labels: {instance: bad, severity: critical}
            exp_annotations: {summary: "The run on bad is not paused, but does not advance."}

  - name: problem
    interval: 1m
    input_series:
      - {series: 'pgsoak_alerts_firing{instance="bad", alert="vacuum_behind", severity="problem"}', values: 0 2 2 0}
      - {series: 'pgsoak_alerts_firing{instance="noisy", alert="throughput_stall", severity="notice"}', values: 1x3}
    alert_rule_test:
      - alertname: PgsoakProblem
        eval_time: 1m
        exp_alerts:
          - exp_labels: {instance: bad, alert: vacuum_behind, severity: warning}
            exp_annotations: {summary: "pgsoak on bad has found vacuum_behind. 'pgsoak report' has the cause and advice."}
      - {alertname: PgsoakProblem, eval_time: 3m, exp_alerts: []}

  - name: unsustainable
    interval: 1m
    input_series:
      - {series: 'pgsoak_run_verdict{instance="bad", run="1", verdict="unsustainable"}', values: 0 1x9}
      - {series: 'pgsoak_run_verdict{instance="recovered", run="2", verdict="unsustainable"}', values: 0 1 1 0x7}
      - {series: 'pgsoak_run_verdict{instance="recovered", run="2", verdict="sustainable"}', values: 1 0 0 1x7}
    alert_rule_test:
      - {alertname: PgsoakUnsustainable, eval_time: 2m, exp_alerts: []}
      - alertname: PgsoakUnsustainable
        eval_time: 9m
        exp_alerts:
          - exp_labels: {instance: bad, run: "1", verdict: unsustainable, severity: warning}
            exp_annotations: {summary: Run 1 on bad is unsustainable.}

  - name: forecast
    interval: 1m
    input_series:
      - {series: 'pgsoak_forecast_seconds{instance="bad", event="disk_full", bound="likely"}', values: 8400-60x20}
      - {series: 'pgsoak_forecast_seconds{instance="roomy", event="disk_full", bound="likely"}', values: 90000-60x20}
      - {series: 'pgsoak_forecast_seconds{instance="roomy", event="disk_full", bound="earliest"}', values: 9000-60x20}
    alert_rule_test:
      - {alertname: PgsoakForecast, eval_time: 10m, exp_alerts: []}
      - alertname: PgsoakForecast
        eval_time: 20m
        exp_alerts:
          - exp_labels: {instance: bad, event: disk_full, bound: likely, severity: warning}
            exp_annotations: {summary: pgsoak on bad expects disk_full in 2h 0m 0s.}

  - name: slow
    interval: 1m
    input_series:
      - {series: 'pgsoak_transaction_latency_seconds_bucket{instance="bad", le="1.0"}', values: 0+950x20}
      - {series: 'pgsoak_transaction_latency_seconds_bucket{instance="bad", le="2.5"}', values: 0+1000x20}
      - {series: 'pgsoak_transaction_latency_seconds_bucket{instance="bad", le="+Inf"}', values: 0+1000x20}
      - {series: 'pgsoak_transaction_latency_seconds_bucket{instance="quick", le="1.0"}', values: 0+995x20}
      - {series: 'pgsoak_transaction_latency_seconds_bucket{instance="quick", le="2.5"}', values: 0+1000x20}
      - {series: 'pgsoak_transaction_latency_seconds_bucket{instance="quick", le="+Inf"}', values: 0+1000x20}
    alert_rule_test:
      - {alertname: PgsoakSlow, eval_time: 5m, exp_alerts: []}
      - alertname: PgsoakSlow
        eval_time: 15m
        exp_alerts:
          - exp_labels: {instance: bad, severity: warning}
            exp_annotations: {summary: The 99th percentile of latency on bad has been over a second for 10 minutes.}
