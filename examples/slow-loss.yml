# Two hours in which a throttled autovacuum loses slowly. The alerts have their default settings.
#
#   ./pgsoak run examples/slow-loss.yml
workload:
  warehouses: 2
  clients: 4
  rate: 120
  duration: 2h
target:
  # As if the server had a disk of this size to itself, so that there is something to forecast.
  diskCapacity: 4GB
  managed:
    settings:
      # 250 units of cost a second, where the default is 100,000.
      autovacuum_vacuum_cost_limit: 10
      autovacuum_vacuum_cost_delay: 40ms
      shared_buffers: 512MB
      max_wal_size: 1GB
