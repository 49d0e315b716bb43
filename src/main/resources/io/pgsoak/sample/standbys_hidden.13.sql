-- Without pg_monitor a standby is listed, but not its state or position.
SELECT count(*) AS standbys FROM pg_stat_replication WHERE state IS NULL
