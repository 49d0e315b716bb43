-- What a run needs to go on besides its history, such as the highest order ids that the server has acknowledged.
CREATE TABLE state (
    run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    name   TEXT NOT NULL,
    data   BLOB NOT NULL,
    PRIMARY KEY (run_id, name)
);
