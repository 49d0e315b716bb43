\set session random(1, 20000)
\set cents random(100, 20000)
INSERT INTO orders (session_id, cents) VALUES (:session, :cents);
