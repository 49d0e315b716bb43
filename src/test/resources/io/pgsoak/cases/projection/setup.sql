CREATE TABLE events (id bigserial PRIMARY KEY, line text);
CREATE TABLE jobs (id bigserial PRIMARY KEY, payload text);
CREATE TABLE uploads (id bigserial PRIMARY KEY, body text) WITH (toast.autovacuum_enabled = off);
ALTER TABLE uploads ALTER body SET STORAGE external;
INSERT INTO jobs (payload) SELECT repeat('j', 500) FROM generate_series(1, 2000);
INSERT INTO uploads (body) SELECT repeat('u', 7000) FROM generate_series(1, 100);
