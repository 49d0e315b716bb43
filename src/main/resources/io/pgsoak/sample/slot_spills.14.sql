SELECT slot_name AS slot, spill_bytes AS slot_spill_bytes, coalesce(extract(epoch FROM stats_reset) * 1000, 0)::bigint AS epoch
FROM pg_stat_replication_slots
WHERE slot_name IN (SELECT slot_name FROM pg_replication_slots WHERE NOT temporary)
ORDER BY spill_bytes DESC
LIMIT 20
