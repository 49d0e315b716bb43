-- One that has never been used has no value. One that is being altered is passed over.
SELECT * FROM (
    SELECT seqrelid::bigint AS oid, pg_sequence_last_value(seqrelid) AS value
    FROM pg_sequence
    WHERE seqrelid = ANY (CAST(:oids AS oid[])) AND seqrelid NOT IN (
        SELECT relation FROM pg_locks WHERE locktype = 'relation' AND mode IN ('ShareRowExclusiveLock', 'AccessExclusiveLock'))
    OFFSET 0) read
WHERE value IS NOT NULL
