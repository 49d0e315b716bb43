CREATE TABLE jobs (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    state text NOT NULL DEFAULT 'waiting',
    payload text NOT NULL
);
CREATE INDEX jobs_waiting ON jobs (id) WHERE state = 'waiting';
