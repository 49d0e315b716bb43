# The highest rate at which a throttled autovacuum keeps a job queue clean. From the project's root:
#
#   ./pgsoak experiment examples/search.yml
#
# Confirm the answer with a soak of the same settings:
#
#   ./pgsoak run examples/job-queue/throttled.yml --rate N
experiment:
  kind: search
  config: job-queue/throttled.yml
  search:
    peakDuration: 30s
    precision: 15%
workload:
  # Of each trial.
  duration: 4m
