# A day in twenty minutes, with a burst and a forgotten transaction:
#
#   ./pgsoak experiment examples/schedule.yml
#
# Without the group 'experiment', the same file serves 'pgsoak run' and 'pgsoak server'.
experiment:
  kind: schedule
workload:
  duration: 20m
schedule:
  # Night, morning, noon and evening. With 'every: 1d' this is a daily curve.
  - {curve: [50, 200, 400, 200], every: 20m}
  # A later line wins while it applies.
  - {ramp: [5, 50], for: 1m}
  - {rate: 600, at: 3m, for: 20s, every: 10m}
  - {drill: held-snapshot, at: 6m, for: 6m}
  - {sql: ANALYZE order_line, at: 15m}
  # A command finds the target in PGHOST, PGPORT and the like.
  - {command: 'echo "Time for a backup of $PGDATABASE"', name: Backup, at: 17m}
