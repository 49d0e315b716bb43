--: setup
SELECT format('CREATE TABLE forms (%s) WITH (toast_tuple_target = 8160)', string_agg(format('field%s text DEFAULT md5(random()::text)', n), ', ')) AS run
FROM generate_series(1, 80) n;
--: load
INSERT INTO forms DEFAULT VALUES;
--: fault
ALTER TABLE forms SET (toast_tuple_target = 128);
--: undo
ALTER TABLE forms SET (toast_tuple_target = 8160);
