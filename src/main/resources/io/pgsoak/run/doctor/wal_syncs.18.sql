-- The times are 0 unless track_wal_io_timing is on.
SELECT sum(fsync_time) / nullif(sum(fsyncs), 0) AS millis FROM pg_stat_io WHERE object = 'wal' AND context = 'normal'
