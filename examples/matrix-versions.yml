# Two versions of PostgreSQL under the same load:
#
#   ./pgsoak experiment examples/matrix-versions.yml
#
# A version that is not installed is fetched, which takes micromamba.
experiment:
  kind: matrix
  cells:
    old:
      target.managed.version: 13
    new:
      target.managed.version: 18
    # A build of your own is a cell like any other, and so is another server.
    # patched:
    #   target.managed.binDir: /opt/patched/bin
    # staging:
    #   target.url: postgres://me@staging/test
workload:
  duration: 2m
