# A small shop, which stands in for production in the tutorial.
workload:
  type: pgbench
  pathsFrom: file
  setup: setup.sql
  script: [visit.sql@19, order.sql@1]
  clients: 2
  rate: 150
  duration: 1h
target:
  schema: shop
