--: settings
wal_level = logical
--: setup
CREATE TABLE outbox (message text);
CREATE PUBLICATION changes FOR TABLE outbox;
SELECT pg_create_logical_replication_slot('slot1', 'pgoutput');
--: beside
SELECT count(*) FROM pg_logical_slot_get_binary_changes('slot1', NULL, NULL, 'proto_version', '1', 'publication_names', 'changes')
--: load
INSERT INTO outbox SELECT repeat('x', 1000) FROM generate_series(1, 200);
--: fault
ALTER SYSTEM SET logical_decoding_work_mem = '64kB';
SELECT pg_reload_conf();
--: undo
ALTER SYSTEM RESET logical_decoding_work_mem;
SELECT pg_reload_conf();
