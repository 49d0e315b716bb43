-- name: batches
-- Batches at even intervals from a moment on, as CopyTerminal writes them. Their ids belong to no writer's series.
INSERT INTO :"schema".readings
SELECT taken_at, batch, :rows, device, temperature, pressure, battery,
    device + 3 * temperature + 5 * pressure + 7 * battery + :payload, left(payload, :payload)
FROM (
    SELECT taken_at, batch, (first + n) % :devices + 1 AS device, floor(random() * 10000)::int - 4000 AS temperature,
        90000 + floor(random() * 20000)::int AS pressure, floor(random() * 101)::int AS battery, payload
    FROM (
        SELECT to_timestamp(:start + batch * :interval) AS taken_at, batch, floor(random() * :devices)::int AS first,
            (SELECT string_agg(gen_random_uuid()::text, '') FROM generate_series(0, :payload / 36 + 0 * batch)) AS payload
        FROM generate_series(:first, :last) batch OFFSET 0) batches,
        LATERAL generate_series(0, :rows - 1 + 0 * first) n
    OFFSET 0) drawn;
