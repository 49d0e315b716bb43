INSERT INTO events (line) SELECT repeat('e', 500) FROM generate_series(1, 10);
WITH added AS (INSERT INTO jobs (payload) SELECT repeat('j', 500) FROM generate_series(1, 10) RETURNING id)
DELETE FROM jobs WHERE id = ANY (ARRAY(SELECT id - 2000 FROM added));
WITH added AS (INSERT INTO uploads (body) VALUES (repeat('u', 7000)) RETURNING id)
DELETE FROM uploads WHERE id = (SELECT id - 100 FROM added);
