-- The conditions that add up all orders or all history, and so hold only until the first of those is purged.

-- name: 8
-- A warehouse's w_ytd is the sum of its history.
SELECT w_id, w_ytd, paid
FROM :"schema".warehouse
FULL JOIN (SELECT h_w_id AS w_id, sum(h_amount) AS paid FROM :"schema".history GROUP BY 1) h USING (w_id)
WHERE w_ytd IS DISTINCT FROM paid;

-- name: 9
-- A district's d_ytd is the sum of its history.
SELECT d_w_id, d_id, d_ytd, paid
FROM :"schema".district
FULL JOIN (SELECT h_w_id AS d_w_id, h_d_id AS d_id, sum(h_amount) AS paid FROM :"schema".history GROUP BY 1, 2) h USING (d_w_id, d_id)
WHERE d_ytd IS DISTINCT FROM paid;

-- name: 10
-- A customer's c_balance is what was delivered less what history says was paid.
SELECT c_w_id, c_d_id, c_id, c_balance, delivered, paid
FROM :"schema".customer
FULL JOIN (
    SELECT o_w_id AS c_w_id, o_d_id AS c_d_id, o_c_id AS c_id, sum(ol_amount) AS delivered
    FROM :"schema".orders JOIN :"schema".order_line ON ol_w_id = o_w_id AND ol_d_id = o_d_id AND ol_o_id = o_id
    WHERE ol_delivery_d IS NOT NULL GROUP BY 1, 2, 3
) o USING (c_w_id, c_d_id, c_id)
FULL JOIN (
    SELECT h_c_w_id AS c_w_id, h_c_d_id AS c_d_id, h_c_id AS c_id, sum(h_amount) AS paid FROM :"schema".history GROUP BY 1, 2, 3
) h USING (c_w_id, c_d_id, c_id)
WHERE c_balance IS DISTINCT FROM coalesce(delivered, 0) - coalesce(paid, 0);

-- name: 12
-- A customer's c_balance and c_ytd_payment add up to what was delivered.
SELECT c_w_id, c_d_id, c_id, c_balance, c_ytd_payment, delivered
FROM :"schema".customer
LEFT JOIN (
    SELECT o_w_id AS c_w_id, o_d_id AS c_d_id, o_c_id AS c_id, sum(ol_amount) AS delivered
    FROM :"schema".orders JOIN :"schema".order_line ON ol_w_id = o_w_id AND ol_d_id = o_d_id AND ol_o_id = o_id
    WHERE ol_delivery_d IS NOT NULL GROUP BY 1, 2, 3
) o USING (c_w_id, c_d_id, c_id)
WHERE c_balance + c_ytd_payment != coalesce(delivered, 0);
