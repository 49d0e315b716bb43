# 20,000 readings a second, kept for two minutes. From the project's root, run it once with each method:
#
#   ./pgsoak run examples/ingest.yml
#   ./pgsoak run examples/ingest.yml --set workload.ingest.method=delete --set target.schema=readings_deleted
#
# Then give the two runs to ./pgsoak compare, and look at WAL, bloat and the tail of latency.
workload:
  type: ingest
  # Batches a second. A fixed rate gives both methods the same work.
  rate: 20
  duration: 10m
  ingest:
    method: drop
    batchRows: 1000
    retention: 2m
    partitionSpan: 30s
target:
  # A schema holds the table of one method.
  schema: readings_dropped
