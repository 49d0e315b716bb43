# What a small max_wal_size costs:
#
#   ./pgsoak experiment examples/matrix-wal.yml
#
# Each cell runs three times, in turns, on a copy of the same data. The first value is the base.
experiment:
  kind: matrix
  matrix:
    target.managed.settings.max_wal_size: [8GB, 64MB]
  # Flame graphs of each run, and of the second cell against the first, if perf is there.
  profile: true
target:
  managed:
    settings:
      checkpoint_timeout: 15min
workload:
  duration: 2m
