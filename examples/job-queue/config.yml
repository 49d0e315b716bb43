# A job queue, the classic victim of bloat. From the project's root:
#
#   ./pgsoak run examples/job-queue/config.yml
#
# Every job is inserted, updated and deleted, so the table stays small only while vacuum keeps up. To see it suffer,
# leave a transaction open in psql meanwhile: BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1;
workload:
  type: pgbench
  setup: examples/job-queue/setup.sql
  # Workers are a little keener than producers, so that the queue stays short.
  script:
    - examples/job-queue/enqueue.sql@9
    - examples/job-queue/work.sql@10
  variables:
    payload_bytes: 200
  rate: 500
  duration: 30m
target:
  # Beside any TPC-C data, which has the usual schema.
  schema: job_queue
