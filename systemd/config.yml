# The soak that pgsoak.service runs. /usr/share/doc/pgsoak/config.yml explains every key, and
# 'pgsoak check /etc/pgsoak/config.yml' shows the result. Everyone can read this file: passwords go in /etc/pgsoak/pgpass.
#
# For another target, copy it to /etc/pgsoak/NAME.yml, give it a port of its own, and start pgsoak@NAME.

target:
  # Such as postgres://soak@db1/test. Unset, pgsoak starts a private server.
  url:

workload:
  warehouses: 2
  clients: 4
  # Transactions a second. Unset, the load runs as fast as the server goes.
  rate:
  # Such as 7d, or forever.
  duration: 10m

server:
  connector:
    port: 8080
