# A well-known BenchmarkSQL test of autovacuum, at a fiftieth of its size. docs/bloat.md goes through it.
#
#   ./pgsoak experiment examples/classic.yml
experiment:
  kind: repeats
  repeats: 4
  vacuumFull: true
workload:
  # The original has 500 warehouses and 12,800,000 transactions a run: 25,600 for each warehouse, as here.
  warehouses: 10
  transactions: 256000
  # It has 128, on a larger machine.
  clients: 8
  homeWarehouse: roaming
  growth: standard
alerts:
  # A run takes about two minutes.
  window: 30s
target:
  managed:
    settings:
      synchronous_commit: "off"
      checkpoint_timeout: 60min
      autovacuum_max_workers: 12
      autovacuum_vacuum_scale_factor: 0.1
      autovacuum_vacuum_cost_delay: 5ms
      # A fiftieth of 5GB, and of the usual minute between autovacuum's rounds.
      max_wal_size: 100MB
      min_wal_size: 32MB
      autovacuum_naptime: 1s
      # The data must not fit, or vacuum's reads would cost nothing.
      shared_buffers: 256MB
