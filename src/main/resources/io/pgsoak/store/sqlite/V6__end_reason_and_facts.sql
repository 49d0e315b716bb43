-- Why a run ended, and whether the check of its data could not be done. Only its remark told that before.
ALTER TABLE runs ADD COLUMN end_reason TEXT;
ALTER TABLE runs ADD COLUMN unchecked BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE runs
SET end_reason = CASE WHEN state = 'finished' THEN 'completed' WHEN state = 'failed' THEN 'error'
        WHEN remark LIKE 'The run was stopped%' THEN 'stop_command' ELSE 'interrupted' END,
    unchecked = state = 'failed' OR coalesce(remark, '') LIKE '%Check it with ''pgsoak verify''.'
WHERE ended_at IS NOT NULL;

-- The server's settings, its tables' options and what holds the xmin horizon, each time that one changes. Null ends one.
CREATE TABLE facts (
    run_id  TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    kind    TEXT NOT NULL,
    subject TEXT NOT NULL,
    since   BIGINT NOT NULL,
    value   TEXT,
    PRIMARY KEY (run_id, kind, subject, since)
);
