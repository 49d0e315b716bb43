-- This version does not count them.
SELECT NULL AS slot, NULL AS slot_spill_bytes FROM pg_replication_slots WHERE false
