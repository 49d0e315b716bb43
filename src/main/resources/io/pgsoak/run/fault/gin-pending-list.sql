--: setup
CREATE TABLE posts AS SELECT ARRAY[n] AS tags FROM generate_series(1, 200000) n;
CREATE INDEX posts_tags ON posts USING gin (tags) WITH (gin_pending_list_limit = 64);
--: beside
INSERT INTO posts SELECT ARRAY(SELECT n + step FROM generate_series(1, 20) step) FROM generate_series(300001, 300200) n
--: load
\set tag random(1, 200000)
SELECT count(*) FROM posts WHERE tags @> ARRAY[:tag];
--: fault
ALTER TABLE posts SET (autovacuum_enabled = off);
ALTER INDEX posts_tags SET (gin_pending_list_limit = 1000000);
--: undo
ALTER INDEX posts_tags SET (gin_pending_list_limit = 64);
