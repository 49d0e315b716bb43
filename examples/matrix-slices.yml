# What does pg_stat_statements cost? The two cells take turns in half-second slices, which cancels a machine's noise.
# It ends once the answer is known to within 2%, or after the duration.
workload:
  type: pgbench
  script: simple-update
  scale: 2
  duration: 10m
experiment:
  kind: matrix
  mode: slices
  cells:
    without:
      target.managed.settings.shared_preload_libraries: ''
    with:
      target.managed.settings.shared_preload_libraries: pg_stat_statements
