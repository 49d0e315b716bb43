-- What this session has read of a table and has not yet reported, in the terms of table_reads.13.sql.
SELECT pg_stat_get_xact_numscans(@oid) AS seq_scans, pg_stat_get_xact_tuples_returned(@oid) AS seq_scan,
    pg_stat_get_xact_tuples_fetched(@oid) + coalesce(sum(pg_stat_get_xact_tuples_fetched(indexrelid)), 0) AS index_scan,
    sum(pg_stat_get_xact_tuples_returned(indexrelid)) AS entries
FROM pg_index WHERE indrelid = @oid
