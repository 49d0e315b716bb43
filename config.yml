# pgsoak's settings, each at its default. Copy this file, keep what you change, and pass it: pgsoak run my.yml
# --set KEY=VALUE overrides any key, and 'pgsoak check my.yml' shows the result.
# Durations are written 90s, 10m, 1h30m or 7d, and sizes 512kB or 5GB.
# ${NAME} and ${NAME:-default} read the environment.

# History, reports and the private server. A relative path starts from the working directory.
dataDir: var

target:
  # The server to test. Unset, pgsoak starts a private one. Any of:
  #   postgres://user:password@host:5432/database?sslmode=require
  #   jdbc:postgresql://host:5432/database?user=me
  #   host=/var/run/postgresql dbname=test user=me
  # PG* variables and ~/.pgpass fill in what it leaves out.
  url:
  # Where pgsoak's tables live. It is created if it does not exist.
  schema: pgsoak
  # The server's log file or directory. Unset, pgsoak asks the server where it is.
  logFile:
  # The private server.
  managed:
    # The directory with postgres, initdb and pg_ctl. Unset, pgsoak looks for one, or else fetches one.
    binDir:
    # Any of postgresql.conf's settings, such as max_wal_size: 8GB
    settings:

workload:
  # tpcc, or none to watch load that comes from elsewhere.
  type: tpcc
  # About 100 MB each.
  warehouses: 2
  # Connections that carry load.
  clients: 4
  # Transactions a second, of all kinds together. Unset, the load runs as fast as the server goes.
  rate:
  # How long to run, or forever. Loading the data does not count.
  duration: 10m
  # steady: old orders and history are purged as new ones arrive, so live data stays level and any growth is waste.
  # standard: TPC-C as specified, whose orders and history grow for ever.
  growth: steady
  # fixed: each client keeps to one warehouse. roaming: it draws one for each transaction.
  # auto: fixed, unless there are fewer clients than warehouses.
  homeWarehouse: auto
  # The mix. The weights need not add up to 100.
  weights:
    newOrder: 45
    payment: 43
    orderStatus: 4
    delivery: 4
    stockLevel: 4
  # Gives the same rows and the same input for each client every time. Unset, each run draws its own.
  seed:

sampling:
  # How often the server's counters are read.
  interval: 5s
  # How much of the tables may be read each second, on average, to measure bloat. 0 turns that off.
  bloatBudget: 1MB
  # Your own gauges: queries that give one number each, such as
  #   queue_length: SELECT count(*) FROM jobs
  queries:

alerts:
  # The time scale of judgement. Unset, it is a sixth of the duration, within 20s to 10m.
  window:

# HTTP. These keys are Dropwizard's.
server:
  type: simple
  applicationContextPath: /
  rootPath: /api/v1/*
  minThreads: 2
  maxThreads: 32
  connector:
    type: http
    # There is no login, so think before you listen on more than loopback.
    bindHost: 127.0.0.1
    # 0 takes any free port.
    port: 8080
    acceptorThreads: 1
    selectorThreads: 1
  requestLog:
    appenders: []

# The log. These keys are Dropwizard's too. A list of appenders replaces this one.
logging:
  level: INFO
  loggers:
    io.dropwizard: ERROR
    io.micrometer: ERROR
    org.eclipse.jetty: ERROR
    org.flywaydb: ERROR
    org.glassfish: ERROR
    org.hibernate: ERROR
    org.postgresql: ERROR
  appenders:
    - type: console
      target: stderr
      logFormat: "%d{yyyy-MM-dd'T'HH:mm:ssX,UTC} %-5level %msg%n"
