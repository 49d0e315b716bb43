# The daemon and the drivers share this file. Passwords go in the Secret's pgpass.
drivers: 3

target:
  url: postgres://soak@db1/test

store:
  url: postgres://soak@db2/history

workload:
  warehouses: 120
  clients: 96
  rate: 6000
  duration: 7d

access:
  hosts: [pgsoak]

server:
  connector:
    bindHost: 0.0.0.0
