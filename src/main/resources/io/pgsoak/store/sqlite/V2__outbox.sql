-- Whether the alert has at some time followed from no other, and so was told to those who hear only of findings.
ALTER TABLE alerts ADD COLUMN was_finding BOOLEAN NOT NULL DEFAULT FALSE;

-- Changes of alerts that a receiver has yet to get, each with the alert as it then stood.
CREATE TABLE outbox (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    -- A hash, since a receiver's URL is a secret.
    receiver      TEXT NOT NULL,
    queued_at     BIGINT NOT NULL,
    kind          TEXT NOT NULL,
    changed_at    BIGINT NOT NULL,
    was_severity  TEXT,
    was_cause     TEXT,
    run_id        TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    name          TEXT NOT NULL,
    subject       TEXT NOT NULL,
    fired_at      BIGINT NOT NULL,
    resolved_at   BIGINT,
    severity      TEXT NOT NULL,
    cause         TEXT NOT NULL,
    evidence      TEXT NOT NULL,
    advice        TEXT NOT NULL,
    root_name     TEXT,
    root_subject  TEXT,
    root_fired_at BIGINT
);

CREATE INDEX outbox_in_order ON outbox (receiver, id);
