-- The times are 0 unless track_wal_io_timing is on.
SELECT wal_sync_time / nullif(wal_sync, 0) AS millis FROM pg_stat_wal
