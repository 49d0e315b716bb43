-- name: 3
-- Every partition that has not expired is there.
SELECT name, starts, ends
FROM :"schema".readings_spans
WHERE name NOT IN (
    SELECT child.relname
    FROM pg_inherits
    JOIN pg_class child ON child.oid = inhrelid
    JOIN pg_class parent ON parent.oid = inhparent AND parent.relname = 'readings'
    WHERE parent.relnamespace = (SELECT relnamespace FROM pg_class WHERE oid = readings_spans.tableoid));
