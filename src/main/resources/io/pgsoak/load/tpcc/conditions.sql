-- The consistency conditions of clause 3.3.2, each as a query for the rows that break it.
-- Condition 11 holds only until the first Delivery, and is left out.

-- name: 1
-- A warehouse's w_ytd is the sum of its districts' d_ytd.
SELECT w_id, w_ytd, districts_ytd
FROM :"schema".warehouse
FULL JOIN (SELECT d_w_id AS w_id, sum(d_ytd) AS districts_ytd FROM :"schema".district GROUP BY 1) d USING (w_id)
WHERE w_ytd IS DISTINCT FROM districts_ytd;

-- name: 2
-- A district's last order, and its last new order if it has any, is d_next_o_id - 1.
SELECT * FROM (
    SELECT d_w_id, d_id, d_next_o_id,
        (SELECT max(o_id) FROM :"schema".orders WHERE o_w_id = d_w_id AND o_d_id = d_id) AS last_order,
        (SELECT max(no_o_id) FROM :"schema".new_order WHERE no_w_id = d_w_id AND no_d_id = d_id) AS last_new_order
    FROM :"schema".district) d
WHERE last_order IS DISTINCT FROM d_next_o_id - 1 OR last_new_order != d_next_o_id - 1;

-- name: 3
-- A district's new orders have consecutive ids.
SELECT no_w_id, no_d_id, min(no_o_id) AS first, max(no_o_id) AS last, count(*) AS new_orders
FROM :"schema".new_order
GROUP BY no_w_id, no_d_id
HAVING max(no_o_id) - min(no_o_id) + 1 != count(*);

-- name: 4
-- A district has as many order lines as its orders' o_ol_cnt add up to.
SELECT w_id, d_id, counted, lines
FROM (SELECT o_w_id AS w_id, o_d_id AS d_id, sum(o_ol_cnt) AS counted FROM :"schema".orders GROUP BY 1, 2) o
FULL JOIN (SELECT ol_w_id AS w_id, ol_d_id AS d_id, count(*) AS lines FROM :"schema".order_line GROUP BY 1, 2) l USING (w_id, d_id)
WHERE counted IS DISTINCT FROM lines;

-- name: 5
-- An order has no carrier exactly when it is in new_order.
SELECT coalesce(o_w_id, no_w_id) AS w_id, coalesce(o_d_id, no_d_id) AS d_id, coalesce(o_id, no_o_id) AS o_id,
    o_carrier_id, no_o_id IS NOT NULL AS in_new_order
FROM :"schema".orders
FULL JOIN :"schema".new_order ON no_w_id = o_w_id AND no_d_id = o_d_id AND no_o_id = o_id
WHERE o_id IS NULL OR (o_carrier_id IS NULL) != (no_o_id IS NOT NULL);

-- name: 6
-- An order has o_ol_cnt lines.
SELECT o_w_id, o_d_id, o_id, o_ol_cnt, lines
FROM :"schema".orders
FULL JOIN (
    SELECT ol_w_id AS o_w_id, ol_d_id AS o_d_id, ol_o_id AS o_id, count(*) AS lines FROM :"schema".order_line GROUP BY 1, 2, 3
) l USING (o_w_id, o_d_id, o_id)
WHERE o_ol_cnt IS DISTINCT FROM lines;

-- name: 7
-- An order line has a delivery date exactly when its order has a carrier.
SELECT ol_w_id, ol_d_id, ol_o_id, ol_number, ol_delivery_d, o_carrier_id
FROM :"schema".order_line
JOIN :"schema".orders ON o_w_id = ol_w_id AND o_d_id = ol_d_id AND o_id = ol_o_id
WHERE (ol_delivery_d IS NULL) != (o_carrier_id IS NULL);
