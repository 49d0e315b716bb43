-- A table for each resolution. Seconds come and go as in a queue, so that their pages are freed whole; among the minutes
-- they would leave every page half empty. The checksum is the data's CRC-32C, since SQLite has none of its own.
CREATE TABLE seconds (
    run_id   TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    source   TEXT NOT NULL,
    start_at BIGINT NOT NULL,
    checksum INTEGER,
    data     BLOB NOT NULL
);
CREATE TABLE minutes (
    run_id   TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    source   TEXT NOT NULL,
    start_at BIGINT NOT NULL,
    checksum INTEGER,
    data     BLOB NOT NULL
);
CREATE TABLE hours (
    run_id   TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    source   TEXT NOT NULL,
    start_at BIGINT NOT NULL,
    checksum INTEGER,
    data     BLOB NOT NULL
);
INSERT INTO seconds SELECT run_id, source, start_at, NULL, data FROM frames WHERE resolution_seconds = 1;
INSERT INTO minutes SELECT run_id, source, start_at, NULL, data FROM frames WHERE resolution_seconds = 60;
INSERT INTO hours SELECT run_id, source, start_at, NULL, data FROM frames WHERE resolution_seconds = 3600;
DROP TABLE frames;
CREATE INDEX seconds_by_time ON seconds (run_id, source, start_at);
CREATE INDEX minutes_by_time ON minutes (run_id, source, start_at);
CREATE INDEX hours_by_time ON hours (run_id, source, start_at);

-- Before these times a run's seconds and minutes have expired, but for those around alerts and stalls.
ALTER TABLE runs ADD COLUMN seconds_from BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN minutes_from BIGINT NOT NULL DEFAULT 0;
-- A deleted run that had finished leaves its row, so that the daemon does not repeat it.
ALTER TABLE runs ADD COLUMN deleted BOOLEAN NOT NULL DEFAULT FALSE;

-- The minutes whose seconds do not expire. The reason is alert or stall.
CREATE TABLE kept_minutes (
    run_id   TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    start_at BIGINT NOT NULL,
    reason   TEXT NOT NULL,
    PRIMARY KEY (run_id, start_at)
) WITHOUT ROWID;

-- An ended run's summary as JSON, and the end of its frames, from before the frames behind them expired.
CREATE TABLE seals (
    run_id         TEXT PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    recorded_until BIGINT NOT NULL,
    summary        TEXT NOT NULL
);

DROP INDEX events_by_time;
CREATE INDEX events_by_start ON events (run_id, kind, start_at);
CREATE INDEX events_by_end ON events (run_id, kind, end_at, start_at) WHERE end_at IS NOT NULL;
