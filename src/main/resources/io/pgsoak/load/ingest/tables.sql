-- name: readings
CREATE TABLE :"schema".readings (
    taken_at timestamptz NOT NULL,
    batch bigint NOT NULL,
    batch_rows integer NOT NULL,
    device integer NOT NULL,
    temperature integer NOT NULL,
    pressure integer NOT NULL,
    battery integer NOT NULL,
    checksum integer NOT NULL,
    payload text NOT NULL
);

-- name: readings_spans
-- The catalog has the bounds only as text, in the session's date style.
CREATE TABLE :"schema".readings_spans (
    starts timestamptz PRIMARY KEY,
    ends timestamptz NOT NULL,
    name text NOT NULL
);
