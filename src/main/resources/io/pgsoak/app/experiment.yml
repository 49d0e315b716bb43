# The keys that an experiment's file has beside the usual ones.
kind:
name:
config:
repeats:
data:
vacuumFull: false
sweep:
reconnect: false
matrix:
cells:
maxRegression:
mode: runs
slices:
  length: 500ms
  warmUp: 2s
  precision: 0.02
search:
  peakDuration: 1m
  firstRate:
  precision: 0.1
  trials: 8
profile: false
callGraph: dwarf
