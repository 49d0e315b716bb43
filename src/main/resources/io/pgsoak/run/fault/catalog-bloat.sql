--: settings
wal_level = logical
--: setup
SELECT format('CREATE TABLE template (%s)', string_agg(format('field%s int', n), ', ')) AS run FROM generate_series(1, 50) n;
--: load
CREATE TEMPORARY TABLE scratch (LIKE template) ON COMMIT DROP;
--: fault
SELECT pg_create_logical_replication_slot('slot1', 'pgoutput');
--: undo
SELECT pg_drop_replication_slot('slot1');
