-- When an alert's fault began. Earlier alerts know only when they fired.
ALTER TABLE alerts ADD COLUMN began_at bigint;
UPDATE alerts SET began_at = fired_at;
ALTER TABLE outbox ADD COLUMN began_at bigint;
UPDATE outbox SET began_at = fired_at;
