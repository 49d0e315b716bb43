# How throughput and latency go with the number of clients:
#
#   ./pgsoak experiment examples/sweep.yml
#
# Any other key can take the place of workload.clients.
experiment:
  kind: sweep
  sweep:
    workload.clients: [1, 2, 4, 16, 50]
  # Also measure each point with a new connection for every transaction.
  reconnect: false
workload:
  type: pgbench
  script: select-only
  duration: 30s
