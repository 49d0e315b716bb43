-- Times are milliseconds since the epoch.

CREATE TABLE runs (
    id              TEXT PRIMARY KEY,
    started_at      BIGINT NOT NULL,
    target          TEXT NOT NULL,
    server_version  TEXT NOT NULL,
    workload        TEXT NOT NULL,
    planned_seconds BIGINT,
    hurried         BOOLEAN NOT NULL,
    configuration   TEXT NOT NULL,
    manifest        TEXT NOT NULL,
    state           TEXT NOT NULL,
    ended_at        BIGINT,
    remark          TEXT
);

-- Frames name their series by these numbers. The labels are a JSON array.
CREATE TABLE series (
    run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    number INTEGER NOT NULL,
    source TEXT NOT NULL,
    metric TEXT NOT NULL,
    labels TEXT NOT NULL,
    PRIMARY KEY (run_id, number)
);

-- One row holds all that a source measured at one time, so that a sample dirties a page or two, not one for each series.
CREATE TABLE frames (
    run_id             TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    source             TEXT NOT NULL,
    resolution_seconds INTEGER NOT NULL,
    start_at           BIGINT NOT NULL,
    data               BLOB NOT NULL
);
CREATE INDEX frames_by_time ON frames (run_id, source, resolution_seconds, start_at);

CREATE TABLE alerts (
    run_id      TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    name        TEXT NOT NULL,
    subject     TEXT NOT NULL,
    fired_at    BIGINT NOT NULL,
    resolved_at BIGINT,
    severity    TEXT NOT NULL,
    cause       TEXT NOT NULL,
    evidence    TEXT NOT NULL,
    advice      TEXT NOT NULL,
    -- The alert that this one follows from, if any.
    root_name     TEXT,
    root_subject  TEXT,
    root_fired_at BIGINT,
    PRIMARY KEY (run_id, fired_at, name, subject)
);

CREATE TABLE events (
    id       INTEGER PRIMARY KEY,
    run_id   TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    kind     TEXT NOT NULL,
    start_at BIGINT NOT NULL,
    end_at   BIGINT,
    subject  TEXT NOT NULL,
    text     TEXT NOT NULL,
    figures  TEXT NOT NULL -- A JSON object of numbers.
);
CREATE INDEX events_by_time ON events (run_id, start_at);

CREATE TABLE checks (
    run_id     TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    position   INTEGER NOT NULL,
    name       TEXT NOT NULL,
    rule       TEXT NOT NULL,
    violations BIGINT, -- Null for a condition that no longer applies.
    example    TEXT,
    PRIMARY KEY (run_id, position)
);
