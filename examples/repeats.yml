# The same run four times on the same data, which keeps what each run adds to it:
#
#   ./pgsoak experiment examples/repeats.yml
#
# The report has a line for each run: the size before and after, how much of the growth was bloat, and the throughput.
experiment:
  kind: repeats
  repeats: 4
  # Before the first run only, so that it begins without bloat.
  vacuumFull: true
workload:
  growth: standard
  duration: 5m
