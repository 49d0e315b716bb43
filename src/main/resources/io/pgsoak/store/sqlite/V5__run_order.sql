-- The order in which the runs began. It is started_at, unless a wrong clock has dated an earlier run later than that.
ALTER TABLE runs ADD COLUMN sort_key BIGINT NOT NULL DEFAULT 0;
UPDATE runs SET sort_key = started_at;
