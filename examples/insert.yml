# The Insert Benchmark, with deletes that hold the size. From the project's root:
#
#   ./pgsoak run examples/insert.yml
#
# The summary has a row for each step. Compare load with insert to see what three indexes cost.
workload:
  type: insert
  clients: 4
  duration: 12m
  insert:
    # One for each client, as in the original.
    tables: 4
    rows: 4000000
    rates: [100, 500, 1000]
    deletes: true
target:
  # Beside any TPC-C data, which has the usual schema.
  schema: purchases
