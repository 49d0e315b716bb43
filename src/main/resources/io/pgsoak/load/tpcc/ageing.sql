-- What many transactions write to one warehouse, in a few statements. Customers and items are drawn as in clause 2.1.6.

-- name: orders
-- The districts take turns, as they would in the table's pages.
WITH numbered AS (
    UPDATE :"schema".district SET d_next_o_id = d_next_o_id + :orders WHERE d_w_id = :w
    RETURNING d_id, d_w_id, d_next_o_id - :orders AS first
), made AS MATERIALIZED (
    SELECT *, 5 + floor(random() * 11)::int AS lines,
        ((floor(random() * 1024)::int | 1 + floor(random() * 3000)::int) + :customerSkew) % 3000 + 1 AS c_id
    FROM (SELECT d_id, d_w_id, first + n AS o_id FROM numbered, generate_series(0, :orders - 1) n ORDER BY n, random()) turns
), entered AS (
    INSERT INTO :"schema".orders (o_id, o_entry_d, o_d_id, o_w_id, o_c_id, o_ol_cnt, o_all_local)
    SELECT o_id, now(), d_id, d_w_id, c_id, lines, 1 FROM made
), queued AS (
    INSERT INTO :"schema".new_order (no_o_id, no_d_id, no_w_id) SELECT o_id, d_id, d_w_id FROM made
)
INSERT INTO :"schema".order_line
    (ol_o_id, ol_d_id, ol_w_id, ol_number, ol_i_id, ol_supply_w_id, ol_quantity, ol_amount, ol_dist_info)
SELECT o_id, d_id, d_w_id, n, ((floor(random() * 8192)::int | 1 + floor(random() * 100000)::int) + :itemSkew) % 100000 + 1,
    d_w_id, 1 + floor(random() * 10)::int, (100 + floor(random() * 55000)::int) * 0.01, 'aged by pgsoak, in bulk.'
FROM (SELECT o_id, d_id, d_w_id, generate_series(1, lines) AS n FROM made) lined;

-- name: payments
WITH paid AS (
    INSERT INTO :"schema".history (h_date, h_c_id, h_c_d_id, h_c_w_id, h_d_id, h_w_id, h_amount, h_data)
    SELECT clock_timestamp(), ((floor(random() * 1024)::int | 1 + floor(random() * 3000)::int) + :customerSkew) % 3000 + 1,
        n % 10 + 1, :w, n % 10 + 1, :w, (100 + floor(random() * 499901)::int) * 0.01, 'aged by pgsoak, bulk'
    FROM generate_series(1, 10 * :payments) n
    RETURNING h_d_id, h_amount
), districts AS (
    UPDATE :"schema".district SET d_ytd = d_ytd + amount
    FROM (SELECT h_d_id, sum(h_amount) AS amount FROM paid GROUP BY 1) totals
    WHERE d_w_id = :w AND d_id = h_d_id
)
UPDATE :"schema".warehouse SET w_ytd = w_ytd + (SELECT coalesce(sum(h_amount), 0) FROM paid) WHERE w_id = :w;

-- name: deliveries
-- One of 16 parts of each district's oldest new orders. A page is pruned between two parts, and so has room for heap-only updates.
WITH due AS MATERIALIZED (
    SELECT d, id
    FROM generate_series(1, 10) d,
        LATERAL (SELECT min(no_o_id) AS first FROM :"schema".new_order WHERE no_w_id = :w AND no_d_id = d) oldest,
        generate_series(first + (:part + 3 * d) % 16, first + :deliveries - 1, 16) id
), carried AS (
    UPDATE :"schema".orders SET o_carrier_id = 1 + o_id % 10 FROM due WHERE o_w_id = :w AND o_d_id = d AND o_id = id
)
UPDATE :"schema".order_line SET ol_delivery_d = now() FROM due WHERE ol_w_id = :w AND ol_d_id = d AND ol_o_id = id;

-- name: delivered
DELETE FROM :"schema".new_order
USING (
    SELECT d, (SELECT min(no_o_id) FROM :"schema".new_order WHERE no_w_id = :w AND no_d_id = d) AS first
    FROM generate_series(1, 10) d OFFSET 0) oldest
WHERE no_w_id = :w AND no_d_id = d AND no_o_id >= first AND no_o_id < first + :deliveries;

-- name: purge_orders
WITH oldest AS MATERIALIZED (
    SELECT min(o_id) AS first, max(o_id) AS last FROM (
        SELECT o_id, o_carrier_id FROM :"schema".orders WHERE o_w_id = :w AND o_d_id = :d ORDER BY o_id LIMIT :orders) oldest
    WHERE o_carrier_id IS NOT NULL
), lines AS (
    DELETE FROM :"schema".order_line USING oldest WHERE ol_w_id = :w AND ol_d_id = :d AND ol_o_id BETWEEN first AND last
)
DELETE FROM :"schema".orders USING oldest WHERE o_w_id = :w AND o_d_id = :d AND o_id BETWEEN first AND last;

-- name: purge_history
WITH marked AS (UPDATE :"schema".pgsoak_dataset SET purged = true WHERE NOT purged)
DELETE FROM :"schema".history
WHERE ctid = ANY (ARRAY(SELECT ctid FROM :"schema".history WHERE h_w_id = :w ORDER BY h_date LIMIT 10 * :payments))
    AND h_w_id + 0 = :w;

-- name: bills
-- What each customer has had and paid, which conditions 10 and 12 hold the balances to.
CREATE TEMPORARY TABLE pgsoak_bills AS
SELECT w, d, c, c % 30 AS part, coalesce(delivered, 0) AS delivered, coalesce(deliveries, 0) AS deliveries,
    coalesce(paid, 0) AS paid, coalesce(payments, 0) AS payments
FROM (
    SELECT o_w_id AS w, o_d_id AS d, o_c_id AS c, sum(amount) AS delivered, count(*) FILTER (WHERE amount > 0) AS deliveries
    FROM :"schema".orders JOIN (
        SELECT ol_w_id, ol_d_id, ol_o_id, sum(ol_amount) AS amount FROM :"schema".order_line
        WHERE ol_delivery_d IS NOT NULL GROUP BY 1, 2, 3
    ) totals ON ol_w_id = o_w_id AND ol_d_id = o_d_id AND ol_o_id = o_id
    GROUP BY 1, 2, 3
) orders
FULL JOIN (
    SELECT h_c_w_id AS w, h_c_d_id AS d, h_c_id AS c, sum(h_amount) AS paid, count(*) AS payments FROM :"schema".history GROUP BY 1, 2, 3
) history USING (w, d, c)
WHERE NOT (SELECT bool_or(purged) FROM :"schema".pgsoak_dataset);

-- name: balances
-- A part has at most one customer in a page. Bad credit fills c_data within some twenty payments.
UPDATE :"schema".customer
SET c_balance = delivered - paid, c_ytd_payment = paid, c_payment_cnt = payments, c_delivery_cnt = deliveries,
    c_data = CASE WHEN c_credit = 'BC' AND payments > c_payment_cnt
        THEN left(repeat(concat_ws(' ', c_id, c_d_id, c_w_id, d, w, '2500.00 '), least(25, payments - c_payment_cnt)::int) || c_data, 500)
        ELSE c_data END
FROM pg_temp.pgsoak_bills
WHERE part = :part AND c_w_id = w AND c_d_id = d AND c_id = c AND (c_balance, c_ytd_payment) != (delivered - paid, paid);
