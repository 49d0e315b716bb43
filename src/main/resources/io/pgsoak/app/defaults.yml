# Every key, with its default, but for those that a workload declares itself. config.yml explains them.
dataDir: var
label:
drivers: 0
target:
  url:
  schema: pgsoak
  diskCapacity:
  logFile:
  pricePerHour:
  entryPoints:
  standbys:
  managed:
    binDir:
    version:
    memory:
    extensions:
    settings:
workload:
  type: tpcc
  clients: 4
  rate:
  capturedRate:
  pathsFrom: workdir
  duration: 10m
  transactions:
  rampUp:
  warmUp:
  age:
  ageReplay:
  ageBurnsIds: false
  connectionLifetime:
  readsOnStandbys: false
  seed:
schedule:
sampling:
  interval: 5s
  bloatBudget: 1MB
  sliceInterval: 30s
  queries:
alerts:
  window:
  webhook:
  slack:
  alertmanager:
  silence:
  thresholds:
    stall: 3s
    stallProblem: 30s
    variation: 0.3
    fall: 0.1
    shortfall: 0.05
    errors: 0.01
    deadRows: 10000
    deadShare: 0.5
    bloat: 64MB
    retainedWal: 32MB
    memory: 32MB
    diskHorizon: 7d
otlp:
  url:
  headers:
  interval: 15s
guard:
  minFree: 128MB
  patience: 1m
limits:
  maxP99:
  minTps:
  maxVariation:
  maxGrowthPerDay:
  maxErrors:
  maxDropped:
  maxStall:
  maxBloatGrowth:
  maxP99ByType:
  minQuery:
  maxQuery:
  failFast:
store:
  url:
  schema: pgsoak_history
  keepSeconds: 6h
  keepMinutes: 35d
  keepHours: forever
  keepRuns: forever
access:
  tokenForReading: auto
  hosts:
server:
  type: simple
  applicationContextPath: /
  rootPath: /api/v1/*
  minThreads: 2
  maxThreads: 32
  connector:
    type: http
    bindHost: 127.0.0.1
    port: 8080
    acceptorThreads: 1
    selectorThreads: 1
  requestLog:
    appenders: []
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
