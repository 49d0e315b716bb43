-- Each query gives a row for each breach of its condition. :readings is the table, or a slice of it.

-- name: 1
-- Every batch has all its rows, once.
SELECT taken_at, batch, count(*) AS found, max(batch_rows) AS written
FROM :readings readings
GROUP BY taken_at, batch
HAVING count(*) != max(batch_rows);

-- name: 2
-- Every reading matches its checksum.
SELECT taken_at, batch, device
FROM :readings readings
WHERE checksum != device::bigint + 3::bigint * temperature + 5::bigint * pressure + 7::bigint * battery + octet_length(payload);
