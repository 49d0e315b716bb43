# pgsoak's settings, each at its default. Copy this file, keep what you change, and pass it: pgsoak run my.yml
# --set KEY=VALUE overrides any key, and 'pgsoak check my.yml' shows the result.
# Durations are written 90s, 10m, 1h30m or 7d, and sizes 512kB or 5GB.
# ${NAME} and ${NAME:-default} read the environment, and ${file:PATH} a file that holds a secret.

# History, reports and the private server. A relative path starts from the working directory.
dataDir: var

# What the run is called in the list of runs and in its report: one line of up to 100 characters. It is not a setting of the run.
label:

# How many 'pgsoak driver' processes share the load. With 0, this process drives it. See docs/scaling.md.
drivers: 0

target:
  # The server to test. Unset, pgsoak starts a private one. Any of:
  #   postgres://user:password@host:5432/database?sslmode=require
  #   jdbc:postgresql://host:5432/database?user=me
  #   host=/var/run/postgresql dbname=test user=me
  # A service, PG* variables and ~/.pgpass fill in what it leaves out.
  url:
  # Where pgsoak's tables live. It is created if it does not exist.
  schema: pgsoak
  # The size of the server's disk, for the guard and the forecast, such as 500GB, or unlimited. Unset, pgsoak measures it if
  # the server is local, and otherwise starts no load of more than 15 minutes.
  diskCapacity:
  # The server's log file or directory. Unset, pgsoak asks the server where it is.
  logFile:
  # What the server costs, in dollars an hour, such as 1.25. 'pgsoak compare' then gives throughput for each dollar.
  pricePerHour:
  # The URLs that the clients are spread over, such as those of PgBouncers. Sampling always goes to url.
  # Unset, the clients go there too, or to the query routers of a Citus cluster.
  entryPoints:
  # The URLs of standbys to watch, or discover to ask the server for them.
  standbys:
  # The private server.
  managed:
    # The directory with postgres, initdb and pg_ctl. Unset, pgsoak looks for one, or else fetches one.
    binDir:
    # In place of binDir: a major version, such as 17, which is looked for or else fetched.
    version:
    # The memory that it may use, its page cache included, such as 1GB. Unset, the machine's.
    memory:
    # Extensions to create in it, such as [pgstattuple].
    extensions:
    # Any of postgresql.conf's settings, such as max_wal_size: 8GB
    settings:

workload:
  # tpcc, pgbench, insert, ingest, or none to watch load that comes from elsewhere.
  type: tpcc
  # For tpcc: about 100 MB each.
  warehouses: 2
  # For pgbench: the size of its tables, at about 15 MB each.
  scale: 10
  # For pgbench: tpcb-like, simple-update, select-only or the path of a script. A list mixes them, each with an optional @weight.
  script: tpcb-like
  # For pgbench: prepared, extended or simple, as its -M. Unset: simple, but prepared for the built-in scripts alone.
  protocol:
  # For pgbench: NAME: VALUE for each variable that scripts begin with, as its -D.
  variables:
  # For pgbench: the path of a file for psql that makes your own tables, such as a dump, or a list of them.
  setup:
  # For pgbench: the path of the figures that 'pgsoak capture' wrote, which the run is then held against.
  source:
  # Where the paths in script, setup and source count from: workdir, or file for the directory of the file that says so.
  pathsFrom: workdir
  # Connections that carry load.
  clients: 4
  # Transactions a second, of all kinds together, or a multiple such as 3x. Unset, the load runs as fast as the server goes.
  rate:
  # The rate that 1x stands for, which 'pgsoak capture' writes.
  capturedRate:
  # How long to run, or forever. Loading the data does not count.
  duration: 10m
  # Ends the run after this many in all. Of this and the duration, the one that is set last counts; a flag comes after the file.
  transactions:
  # The time over which the clients or terminals start, one after another, such as 5m. It comes on top of the duration.
  rampUp:
  # How long load runs before the duration begins, the ramp-up included. Unset, as long as the ramp-up.
  warmUp:
  # Begins the run with the data that so long a time at the rate would have left, such as 30d. See docs/ageing.md.
  age:
  # About how long ageing replays the load; the rest is written in bulk. Unset, a 25th of the age, from 5s to 10m.
  ageReplay:
  # Whether ageing may use up transaction ids on the server at target.url. That ages every database there, for good.
  ageBurnsIds: false
  # How long a client keeps its connection, such as 10m, or transaction for a new one each time. Unset, for ever.
  connectionLifetime:
  # Whether read-only transactions go to target.standbys: Order-Status, Stock-Level and select-only.
  readsOnStandbys: false
  # For tpcc: users who share the clients' connections. They set the pace, and a rate is then only a ceiling.
  # Unset, ten for each warehouse if they key in or think, and otherwise each client is its own.
  terminals:
  # For tpcc: how long a terminal waits before and after each transaction, as multiples of the specification's times.
  keyingTime: 0
  thinkTime: 0
  # For tpcc: true runs each transaction as one call of a routine, and false statement by statement, with no routines.
  storedProcedures: true
  # For tpcc: the connections that load the data. Unset, it follows from this machine's processors.
  loadWorkers:
  # steady: old orders and history are purged as new ones arrive, so live data stays level and any growth is bloat.
  # standard: TPC-C as specified, whose orders and history grow for ever.
  growth: steady
  # fixed: each client keeps to one warehouse. roaming: it draws one for each transaction.
  # auto: fixed, unless there are fewer clients than warehouses.
  homeWarehouse: auto
  # For tpcc: read_committed, repeatable_read or serializable. Unset, the server's default.
  isolation:
  # For tpcc: whether the tables have the specification's foreign keys.
  foreignKeys: false
  # For tpcc: into how many partitions, by a hash of the warehouse, each of the six large tables is cut. Unset, none.
  partitions:
  # For tpcc: storage parameters, as NAME: VALUE for all tables or TABLE.NAME: VALUE for one, such as stock.fillfactor: 80.
  tableOptions:
  # The mix. The weights need not add up to 100.
  weights:
    newOrder: 45
    payment: 43
    orderStatus: 4
    delivery: 4
    stockLevel: 4
  # For type insert: see docs/workloads.md#the-insert-benchmark.
  insert:
    tables: 1
    # The load ends at this many rows in all, if its time is not up first.
    rows: 10000000
    # Rows in each transaction.
    batchRows: 50
    # A step of queries for each: the rows that are inserted beside them, a second for each client.
    rates: [100, 500, 1000]
    # Whether old rows are deleted as new ones arrive, once the indexes are built.
    deletes: false
    # The steps share the duration evenly, but only the index build and the last one take longer than this.
    longestStep: 10m
  # For type ingest: see docs/workloads.md#time-series-ingest.
  ingest:
    # How old rows go: drop their partition, or delete them.
    method: drop
    retention: 1m
    # The time that a partition holds. Unset: a quarter of the retention.
    partitionSpan:
    # Rows in each COPY.
    batchRows: 1000
    devices: 10000
    # The length of each row's text.
    payloadBytes: 32
  # Gives the same rows and the same input for each client every time. Unset, each run draws its own.
  seed:

# Changes of the rate, and SQL, commands and drills, at set times of the load. See docs/configuration.md#schedules. For example:
#   - {curve: [200, 900, 1500, 700], every: 1d}
#   - {drill: held-snapshot, at: 2h, for: 1h}
schedule:

sampling:
  # How often the server's counters are read.
  interval: 5s
  # How much of the tables may be read each second, on average, to measure bloat. 0 turns that off.
  bloatBudget: 1MB
  # How often the consistency conditions are checked on a small slice of the data, or never.
  sliceInterval: 30s
  # Your own gauges: queries that give one number each, such as
  #   queue_length: SELECT count(*) FROM jobs
  queries:

alerts:
  # The time scale of judgement. Unset, it is a sixth of the duration, within 20s to 10m.
  window:
  # Where alerts go: each a URL or a list of up to 10. They are secrets, so consider ${NAME}. See docs/monitoring.md#sending-alerts.
  # Receives each change of an alert as JSON.
  webhook:
  # An incoming webhook of Slack or its like. It hears of findings, and not of the alerts that follow from them.
  slack:
  # An Alertmanager, such as http://localhost:9093.
  alertmanager:
  # Alerts not to raise, each as ALERT or ALERT on SUBJECT, where * stands for any text. For example:
  #   - vacuum_behind on public.audit_*
  #   - throughput_variance
  silence:
  # What counts as a fault. A share is written 0.3 or 30%.
  thresholds:
    # A stall this long is a notice, and this long a problem.
    stall: 3s
    stallProblem: 30s
    # Throughput that varies this much is a notice, and twice as much a problem.
    variation: 0.3
    # A shift or a decay this large is a problem once it has lasted. A smaller one is at most a notice.
    fall: 0.1
    # The share of workload.rate that may go unserved.
    shortfall: 0.05
    # The share of transactions that may fail.
    errors: 0.01
    # Fewer dead rows than this in a table are never a fault.
    deadRows: 10000
    # Dead rows for each live one, past which a vacuum threshold that is still not reached is too high.
    deadShare: 0.5
    # Less growth of bloat than this is never a fault.
    bloat: 64MB
    # Less WAL than this that a slot keeps is never a fault.
    retainedWal: 32MB
    # Less growth of one backend's memory than this is never a fault.
    memory: 32MB
    # A disk that will be full within this time, but not during the run, is a notice.
    diskHorizon: 7d

# Pushes the metrics over OTLP, besides serving them at /metrics. See docs/reference/metrics.md.
otlp:
  # An OTLP/HTTP receiver, such as http://localhost:4318. It is a secret, so consider ${NAME}. Unset, nothing is pushed.
  url:
  # Up to 20 headers for it, whose values are secrets too, such as
  #   Authorization: Bearer ${OTLP_TOKEN}
  headers:
  # How often.
  interval: 15s

# What keeps the load from filling the target's disk or pgsoak's own.
guard:
  # The room that must stay free. 0 turns the guard off.
  minFree: 128MB
  # How long to wait for room to come back before the run is ended. Meanwhile no load goes to a target that lacks it.
  patience: 1m

# Your own limits on the whole run. One that is broken makes it unsustainable, with exit status 1. See docs/ci.md.
limits:
  # The 99th percentile of latency, such as 50ms.
  maxP99:
  # Mean transactions a second. It is also the floor of the throughput forecast.
  minTps:
  # The coefficient of variation of the single seconds, such as 0.2.
  maxVariation:
  # Growth of the database, such as 10GB.
  maxGrowthPerDay:
  # Transactions that fail, in all, such as 0.
  maxErrors:
  # Transactions that were due at workload.rate and never started, in all.
  maxDropped:
  # The longest time in which no transaction finishes, such as 2s.
  maxStall:
  # The bloat that this run adds to what it began with, such as 200MB.
  maxBloatGrowth:
  # The 99th percentile of latency for single types of transaction, such as
  #   new_order: 50ms
  maxP99ByType:
  # The least and the greatest value that any sample of one of sampling.queries may have, such as
  #   queue_length: 1000
  minQuery:
  maxQuery:
  # true ends the run as soon as a limit is broken and the rest of the run could not make up for it.
  failFast:

# Where history is kept, and for how long: each a duration or forever. See docs/operations.md#history.
store:
  # A PostgreSQL database, in place of the file in dataDir. It should not be on the server under test.
  url:
  # The schema that holds history there. It is created if it does not exist.
  schema: pgsoak_history
  # Single seconds and samples. Those around alerts and stalls stay longer.
  keepSeconds: 6h
  # Minutes, and routine events such as autovacuums and checkpoints.
  keepMinutes: 35d
  # The hours of a run that has ended. Its summary outlives them.
  keepHours: forever
  # Whole runs with their reports, from when they ended.
  keepRuns: forever

# Who may use HTTP. A change always needs the token from the file 'token' in dataDir. See docs/operations.md#security.
access:
  # Whether reading needs it too: always, never, or auto, which is unless bindHost is loopback.
  tokenForReading: auto
  # Names that requests may be addressed to besides this machine's own, such as that of a proxy.
  hosts:

# HTTP. These keys are Dropwizard's.
server:
  type: simple
  applicationContextPath: /
  rootPath: /api/v1/*
  minThreads: 2
  maxThreads: 32
  connector:
    type: http
    # 0.0.0.0 listens on every address. Use TLS then, or the token crosses the network in the clear.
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
    # A file that rotates each day and at 10 MB. Old ones go after 30 days, or when together they pass 100 MB:
    # - type: file
    #   currentLogFilename: var/log/pgsoak.log
    #   archivedLogFilenamePattern: var/log/pgsoak-%d-%i.log.gz
    #   maxFileSize: 10MB
    #   archivedFileCount: 30
    #   totalSizeCap: 100MB
