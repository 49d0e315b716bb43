# 2,000 users on 8 connections: pgsoak run examples/think-time.yml
workload:
  warehouses: 2
  terminals: 2000
  clients: 8
  # The specification's waits. Each user then does a transaction every 21 s, which makes 95 a second.
  keyingTime: 1
  thinkTime: 1
  # The users arrive over two minutes, and then the half hour begins.
  rampUp: 2m
  duration: 30m
