-- Each query gives a row for each breach of its condition. :purchases is all tables, or a slice of one.

-- name: 1
-- Every batch has all its rows, once.
SELECT transactionid / 10000 AS batch, count(*) AS found, max(batch_rows) AS written
FROM :purchases purchases
GROUP BY 1
HAVING count(*) != max(batch_rows);

-- name: 2
-- Every purchase matches its checksum.
SELECT transactionid
FROM :purchases purchases
WHERE checksum != cashregisterid::bigint + 3::bigint * customerid + 5::bigint * productid + 7::bigint * price + octet_length(data);
