-- :table is one of the tables' names.

-- name: table
-- A key is its batch's number times 10,000, plus its place in the batch.
CREATE TABLE :"schema".:table (
    transactionid bigint PRIMARY KEY,
    dateandtime timestamptz NOT NULL,
    cashregisterid integer NOT NULL,
    customerid integer NOT NULL,
    productid integer NOT NULL,
    price integer NOT NULL,
    batch_rows integer NOT NULL,
    checksum integer NOT NULL,
    data text NOT NULL
);

-- name: insert
WITH inserted AS (
    INSERT INTO :"schema".:table
    SELECT (SELECT nextval(?::regclass)) * 10000 + place - 1, now(), register, customer, product, price, ?, checksum, data
    FROM unnest(?::integer[], ?::integer[], ?::integer[], ?::integer[], ?::integer[], ?::text[])
        WITH ORDINALITY AS batch (register, customer, product, price, checksum, data, place)
    RETURNING transactionid
)
SELECT transactionid / 10000 FROM inserted LIMIT 1;

-- name: delete
-- The oldest batch after a key, whole.
WITH deleted AS (
    DELETE FROM :"schema".:table
    WHERE transactionid > ? AND transactionid < (
        SELECT (min(transactionid) / 10000 + 1) * 10000 FROM :"schema".:table WHERE transactionid > ?)
    RETURNING transactionid
)
SELECT count(*), coalesce(max(transactionid), 0) FROM deleted;

-- name: purged
UPDATE :"schema".pgsoak_dataset SET purged = true WHERE NOT purged;
