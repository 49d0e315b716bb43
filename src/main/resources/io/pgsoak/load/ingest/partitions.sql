-- name: ingest_cover
-- Returns the bounds of the partition for a moment, which it makes if there is none.
CREATE FUNCTION :"schema".ingest_cover(moment timestamptz, span_seconds bigint, OUT low timestamptz, OUT high timestamptz)
LANGUAGE plpgsql SET search_path = pg_catalog, :"schema" SET DateStyle = ISO AS $$
DECLARE
    home regnamespace := (SELECT relnamespace FROM pg_class WHERE oid = 'readings'::regclass);
    place integer := 1;
BEGIN
    PERFORM pg_advisory_xact_lock('readings'::regclass::oid::integer, 0);
    SELECT starts, ends INTO low, high FROM readings_spans WHERE starts <= moment AND moment < ends;
    IF FOUND THEN
        RETURN;
    END IF;
    low := to_timestamp(floor(extract(epoch FROM date_trunc('second', moment)) / span_seconds) * span_seconds);
    -- An earlier run may have had another span.
    high := least(low + make_interval(secs => span_seconds), (SELECT min(starts) FROM readings_spans WHERE starts > moment));
    low := greatest(low, (SELECT max(ends) FROM readings_spans WHERE ends <= moment));
    -- Names are used again, so that a month has no more series than an hour.
    WHILE to_regclass(format('%s.readings_%s', home, place)) IS NOT NULL LOOP
        place := place + 1;
    END LOOP;
    -- Unlike PARTITION OF, attaching keeps no writer waiting.
    EXECUTE format('CREATE TABLE %s.readings_%s (LIKE readings)', home, place);
    EXECUTE format('ALTER TABLE readings ATTACH PARTITION %s.readings_%s FOR VALUES FROM (%L) TO (%L)', home, place, low, high);
    INSERT INTO readings_spans VALUES (low, high, 'readings_' || place);
END $$;

-- name: ingest_expire
-- Drops the oldest partition that ends before a time, and returns its rows as the server counted them; null if there is none.
CREATE FUNCTION :"schema".ingest_expire(cutoff timestamptz) RETURNS bigint
LANGUAGE plpgsql SET search_path = pg_catalog, :"schema" SET lock_timeout = '5s' AS $$
DECLARE
    oldest readings_spans;
    doomed regclass;
    removed bigint;
BEGIN
    PERFORM pg_advisory_xact_lock('readings'::regclass::oid::integer, 0);
    SELECT * INTO oldest FROM readings_spans WHERE ends <= cutoff ORDER BY starts LIMIT 1;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    DELETE FROM readings_spans WHERE starts = oldest.starts;
    IF NOT (SELECT purged FROM pgsoak_dataset) THEN
        UPDATE pgsoak_dataset SET purged = true;
    END IF;
    SELECT oid, greatest(pg_stat_get_tuples_inserted(oid), reltuples::bigint) INTO doomed, removed
    FROM pg_inherits JOIN pg_class ON oid = inhrelid
    WHERE inhparent = 'readings'::regclass AND relname = oldest.name;
    IF NOT FOUND THEN
        RETURN 0;
    END IF;
    -- Autovacuum takes a second to give way. This lock waits that out while the writers go on.
    EXECUTE format('LOCK %s IN SHARE UPDATE EXCLUSIVE MODE', doomed);
    -- The drop locks the whole table, and every writer queues behind it while it waits for a reader.
    SET LOCAL lock_timeout = '1s';
    EXECUTE format('DROP TABLE %s', doomed);
    RETURN removed;
END $$;
