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

-- name: ageing
-- Whole batches, with the values that PurchaseBatch draws. They belong to no writer's series.
INSERT INTO :"schema".:table
SELECT id, now(), register, customer, product, price, :rows, register + 3 * customer + 5 * product + 7 * price + 16,
    'a' || substr(md5(id::text), 2, 15)
FROM (
    SELECT batch * 10000 + place AS id, floor(random() * 1000)::int AS register, floor(random() * 100000)::int AS customer,
        floor(random() * 10000)::int AS product, floor(random() * 50000)::int AS price
    FROM (
        SELECT batch, generate_series(0, :rows - 1) AS place
        FROM (SELECT nextval(CAST(:sequence AS regclass)) AS batch FROM generate_series(1, :batches) OFFSET 0) numbered) places
    OFFSET 0) drawn;
