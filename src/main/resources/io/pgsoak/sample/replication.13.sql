-- Temporary slots come and go under ever new names, so they share one. A standby also reports its own lag.
-- A lost slot retains nothing, but keeps its position unless it was lost for want of WAL.
WITH wal AS (SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END AS position)
(SELECT true AS slot, CASE WHEN temporary THEN '(temporary)' ELSE slot_name::text END AS name,
     max(greatest(position - restart_lsn, 0)) AS bytes, NULL::float8 AS seconds,
     max(greatest(position - coalesce(confirmed_flush_lsn, restart_lsn), 0)) AS unconfirmed,
     bool_or(active) AS active, max(age(catalog_xmin)) AS catalog_age, NULL::numeric AS position,
     -- A sender that waits for its client is not what holds the slot up.
     max((SELECT CASE WHEN wait_event LIKE 'WalSenderWrite%' THEN 0 ELSE greatest(position - sent_lsn, 0) END
          FROM pg_stat_replication JOIN pg_stat_activity USING (pid) WHERE pid = active_pid AND slot_type = 'logical' AND sent_lsn IS NOT NULL)) AS waiting
 FROM pg_replication_slots, wal WHERE restart_lsn IS NOT NULL AND wal_status != 'lost'
 GROUP BY 2 ORDER BY 3 DESC LIMIT 20)
UNION ALL
(SELECT false, application_name || '@' || coalesce(host(client_addr), 'local'),
     max(greatest(position - replay_lsn, 0)), max(extract(epoch FROM replay_lag)::float8), NULL, NULL, NULL, max(position) - '0/0',
     max(greatest(flush_lsn - replay_lsn, 0))
 FROM pg_stat_replication, wal WHERE replay_lsn IS NOT NULL
 GROUP BY 2 ORDER BY 3 DESC LIMIT 20)
UNION ALL
SELECT false, '(this server)', greatest(pg_last_wal_receive_lsn() - position, 0), NULL, NULL, NULL, NULL, pg_last_wal_receive_lsn() - '0/0',
    greatest(pg_last_wal_receive_lsn() - position, 0)
FROM wal WHERE pg_is_in_recovery() AND pg_last_wal_receive_lsn() IS NOT NULL
