-- The members in use. The server shows the next offset only as of the last checkpoint, and the oldest not at all.
-- So the sizes of a few multixacts stand in: for those since the checkpoint, and once old ones have been removed, for all.
WITH known AS (
    SELECT next_multi_offset::text::bigint AS next_offset, oldest_multi_xid::text::bigint AS oldest,
        mxid_age(oldest_multi_xid) AS age, mxid_age(next_multixact_id) AS since_checkpoint
    FROM pg_control_checkpoint()),
wanted AS (
    SELECT *, CASE WHEN oldest = 1 THEN since_checkpoint ELSE age END AS estimated FROM known)
SELECT (CASE WHEN oldest = 1 THEN next_offset ELSE 0 END + estimated * coalesce((
    -- The oldest tenth is left out, since it may be removed at any moment.
    SELECT avg((SELECT count(*) FROM pg_get_multixact_members(id::text::xid)))
    FROM (SELECT DISTINCT (oldest + age - 1 - estimated::bigint * step / 22) % 4294967296 AS id FROM generate_series(0, 19) step) spread
    WHERE estimated > 0 AND id > 0), 0))::bigint AS used
FROM wanted
