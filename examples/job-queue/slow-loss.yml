# Two hours in which autovacuum loses slowly: it keeps up with about 190 transactions a second, and is given 230.
# The alerts have their default settings. From the project's root:
#
#   ./pgsoak run examples/job-queue/slow-loss.yml
workload:
  type: pgbench
  setup: examples/job-queue/setup.sql
  script:
    - examples/job-queue/enqueue.sql@9
    - examples/job-queue/work.sql@10
  variables:
    payload_bytes: 1800
  clients: 8
  rate: 230
  duration: 2h
target:
  schema: job_queue
  # As if the server had a disk of this size to itself, so that there is something to forecast.
  diskCapacity: 2GB
  managed:
    settings:
      autovacuum_vacuum_cost_limit: 10
      autovacuum_vacuum_cost_delay: 50ms
      autovacuum_naptime: 5s
      checkpoint_timeout: 30s
      max_wal_size: 256MB
