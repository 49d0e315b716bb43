# The job queue with large jobs, and an autovacuum that has a five-hundredth of its usual budget.
# Naps, checkpoints and the window are short, so that minutes show what would otherwise take hours.
workload:
  type: pgbench
  setup: examples/job-queue/setup.sql
  script:
    - examples/job-queue/enqueue.sql@9
    - examples/job-queue/work.sql@10
  variables:
    payload_bytes: 1800
  clients: 8
  duration: 30m
limits:
  maxP99: 2s
alerts:
  window: 40s
target:
  schema: job_queue
  managed:
    settings:
      autovacuum_vacuum_cost_limit: 10
      autovacuum_vacuum_cost_delay: 50ms
      autovacuum_naptime: 5s
      checkpoint_timeout: 30s
