\set session random(1, 20000)
UPDATE sessions SET seen_at = now() WHERE id = :session;
