--: setup
CREATE TABLE visits (day int, visitor int) PARTITION BY LIST (day);
CREATE INDEX ON visits (visitor);
CREATE TABLE visits_1 PARTITION OF visits FOR VALUES IN (1);
--: load
BEGIN;
SELECT count(*) FROM visits WHERE visitor = 7;
\sleep 100 ms
COMMIT;
--: fault
SELECT format('CREATE TABLE visits_%s (LIKE visits); ALTER TABLE visits ATTACH PARTITION visits_%1$s FOR VALUES IN (%1$s)', day) AS run
FROM generate_series(2, 200) day;
--: undo
SELECT 'BEGIN; LOCK visits; DROP TABLE ' || string_agg('visits_' || day, ', ') || '; COMMIT' AS run FROM generate_series(2, 200) day;
--: twin fault
CREATE TABLE visits_2 PARTITION OF visits FOR VALUES IN (2);
