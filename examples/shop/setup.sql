CREATE TABLE sessions (id int PRIMARY KEY, seen_at timestamptz NOT NULL, cart text NOT NULL);
CREATE INDEX sessions_seen_at ON sessions (seen_at);
INSERT INTO sessions SELECT g, now(), repeat(md5(g::text), 15) FROM generate_series(1, 20000) g;

CREATE TABLE orders (id bigserial PRIMARY KEY, session_id int NOT NULL, cents int NOT NULL, placed_at timestamptz DEFAULT now());

-- Autovacuum once got in somebody's way.
ALTER TABLE sessions SET (autovacuum_vacuum_cost_delay = 100, autovacuum_vacuum_cost_limit = 5);
