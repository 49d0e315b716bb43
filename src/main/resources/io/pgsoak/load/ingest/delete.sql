-- name: ingest_expire
-- Deletes the oldest batches from before a time, whole, and returns their rows.
CREATE FUNCTION :"schema".ingest_expire(cutoff timestamptz) RETURNS bigint LANGUAGE plpgsql
-- A plan that was made for the empty table would read all of it ever after.
SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    newest timestamptz;
    removed bigint;
BEGIN
    SELECT max(taken_at) INTO newest
    FROM (SELECT taken_at FROM :"schema".readings WHERE taken_at < cutoff ORDER BY taken_at LIMIT 20000) oldest;
    DELETE FROM :"schema".readings WHERE taken_at <= newest;
    GET DIAGNOSTICS removed = ROW_COUNT;
    IF removed > 0 AND NOT (SELECT purged FROM :"schema".pgsoak_dataset) THEN
        UPDATE :"schema".pgsoak_dataset SET purged = true;
    END IF;
    RETURN removed;
END $$;
