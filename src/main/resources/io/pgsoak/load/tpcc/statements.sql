-- The five transactions and upkeep without routines: each statement is prepared, and is a round trip of its own.
-- They change the data just as routines.sql does. Their plans are left to the server, as an application's would be.
--
-- Rows are locked in one order: a district, then either stock by warehouse and item, or its warehouse and then one
-- customer. Delivery takes each district's new order and then its customer.

-- name: lock_district
SELECT d_tax, d_next_o_id FROM :"schema".district WHERE d_w_id = ? AND d_id = ? FOR UPDATE;

-- name: customer_terms
SELECT w_tax, c_discount, c_last, c_credit FROM :"schema".warehouse, :"schema".customer
WHERE w_id = c_w_id AND c_w_id = ? AND c_d_id = ? AND c_id = ?;

-- name: take_order_id
UPDATE :"schema".district SET d_next_o_id = d_next_o_id + 1 WHERE d_w_id = ? AND d_id = ?;

-- name: add_order
INSERT INTO :"schema".orders (o_id, o_d_id, o_w_id, o_c_id, o_ol_cnt, o_all_local, o_entry_d) VALUES (?, ?, ?, ?, ?, ?, now());

-- name: add_new_order
INSERT INTO :"schema".new_order (no_o_id, no_d_id, no_w_id) VALUES (?, ?, ?);

-- name: item
SELECT i_price, i_name, i_data FROM :"schema".item WHERE i_id = ?;

-- name: lock_stock
SELECT s_quantity, s_data,
    s_dist_01, s_dist_02, s_dist_03, s_dist_04, s_dist_05, s_dist_06, s_dist_07, s_dist_08, s_dist_09, s_dist_10
FROM :"schema".stock WHERE s_w_id = ? AND s_i_id = ? FOR UPDATE;

-- name: take_stock
-- It counts down from the row's own quantity, so that an item which an order names twice is taken twice.
UPDATE :"schema".stock
SET s_quantity = (s_quantity - ? - 10 + 91) % 91 + 10, s_ytd = s_ytd + ?, s_order_cnt = s_order_cnt + 1, s_remote_cnt = s_remote_cnt + ?
WHERE s_w_id = ? AND s_i_id = ?;

-- name: add_order_line
INSERT INTO :"schema".order_line (ol_o_id, ol_d_id, ol_w_id, ol_number, ol_i_id, ol_supply_w_id, ol_quantity, ol_amount, ol_dist_info)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: credit_district
UPDATE :"schema".district SET d_ytd = d_ytd + ? WHERE d_w_id = ? AND d_id = ?;

-- name: district_address
SELECT d_name, d_street_1, d_street_2, d_city, d_state, d_zip FROM :"schema".district WHERE d_w_id = ? AND d_id = ?;

-- name: credit_warehouse
UPDATE :"schema".warehouse SET w_ytd = w_ytd + ? WHERE w_id = ?;

-- name: warehouse_address
SELECT w_name, w_street_1, w_street_2, w_city, w_state, w_zip FROM :"schema".warehouse WHERE w_id = ?;

-- name: customers_named
SELECT c_id FROM :"schema".customer WHERE c_w_id = ? AND c_d_id = ? AND c_last = ? ORDER BY c_first;

-- name: lock_customer
SELECT c_credit, c_credit_lim, c_discount, c_balance, c_since, c_first, c_middle, c_last, c_phone,
    c_street_1, c_street_2, c_city, c_state, c_zip
FROM :"schema".customer WHERE c_w_id = ? AND c_d_id = ? AND c_id = ? FOR UPDATE;

-- name: customer_data
SELECT c_data FROM :"schema".customer WHERE c_w_id = ? AND c_d_id = ? AND c_id = ?;

-- name: debit_customer
UPDATE :"schema".customer SET c_balance = c_balance - ?, c_ytd_payment = c_ytd_payment + ?, c_payment_cnt = c_payment_cnt + 1
WHERE c_w_id = ? AND c_d_id = ? AND c_id = ?;

-- name: debit_bad_customer
UPDATE :"schema".customer SET c_balance = c_balance - ?, c_ytd_payment = c_ytd_payment + ?, c_payment_cnt = c_payment_cnt + 1, c_data = ?
WHERE c_w_id = ? AND c_d_id = ? AND c_id = ?;

-- name: add_history
INSERT INTO :"schema".history (h_c_id, h_c_d_id, h_c_w_id, h_d_id, h_w_id, h_amount, h_data, h_date) VALUES (?, ?, ?, ?, ?, ?, ?, now());

-- name: customer_balance
SELECT c_balance, c_first, c_middle, c_last FROM :"schema".customer WHERE c_w_id = ? AND c_d_id = ? AND c_id = ?;

-- name: last_order
SELECT o_id, o_entry_d, o_carrier_id FROM :"schema".orders WHERE o_w_id = ? AND o_d_id = ? AND o_c_id = ?
ORDER BY o_id DESC LIMIT 1;

-- name: order_lines
SELECT ol_i_id, ol_supply_w_id, ol_quantity, ol_amount, ol_delivery_d FROM :"schema".order_line
WHERE ol_w_id = ? AND ol_d_id = ? AND ol_o_id = ? ORDER BY ol_number;

-- name: oldest_new_order
SELECT no_o_id FROM :"schema".new_order WHERE no_w_id = ? AND no_d_id = ? ORDER BY no_o_id LIMIT 1;

-- name: take_new_order
DELETE FROM :"schema".new_order WHERE no_w_id = ? AND no_d_id = ? AND no_o_id = ?;

-- name: order_customer
SELECT o_c_id FROM :"schema".orders WHERE o_w_id = ? AND o_d_id = ? AND o_id = ?;

-- name: set_carrier
UPDATE :"schema".orders SET o_carrier_id = ? WHERE o_w_id = ? AND o_d_id = ? AND o_id = ?;

-- name: date_order_lines
UPDATE :"schema".order_line SET ol_delivery_d = now() WHERE ol_w_id = ? AND ol_d_id = ? AND ol_o_id = ?;

-- name: order_total
SELECT coalesce(sum(ol_amount), 0) FROM :"schema".order_line WHERE ol_w_id = ? AND ol_d_id = ? AND ol_o_id = ?;

-- name: bill_customer
UPDATE :"schema".customer SET c_balance = c_balance + ?, c_delivery_cnt = c_delivery_cnt + 1
WHERE c_w_id = ? AND c_d_id = ? AND c_id = ?;

-- name: low_stock
SELECT count(*) FROM :"schema".stock
WHERE s_w_id = ? AND s_quantity < ? AND s_i_id IN (
    SELECT ol_i_id FROM :"schema".district, :"schema".order_line
    WHERE d_w_id = ? AND d_id = ? AND ol_w_id = d_w_id AND ol_d_id = d_id AND ol_o_id BETWEEN d_next_o_id - 20 AND d_next_o_id - 1);

-- name: begin_upkeep
-- Upkeep is pgsoak's own work, and must not turn into scans of whole tables. Two drivers must not pick the same old rows.
SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true), set_config('jit', 'off', true),
    pg_advisory_xact_lock(hashtext('pgsoak upkeep'), ?);

-- name: oldest_delivered
SELECT o_id FROM (SELECT o_id, o_carrier_id FROM :"schema".orders WHERE o_w_id = ? AND o_d_id = ? ORDER BY o_id LIMIT ?) oldest
WHERE o_carrier_id IS NOT NULL ORDER BY o_id;

-- name: purge_order_lines
DELETE FROM :"schema".order_line WHERE ol_w_id = ? AND ol_d_id = ? AND ol_o_id BETWEEN ? AND ?;

-- name: purge_orders
DELETE FROM :"schema".orders WHERE o_w_id = ? AND o_d_id = ? AND o_id BETWEEN ? AND ?;

-- name: purge_history
-- A ctid is unique only within one partition. The warehouse is tested so that no index can serve for it.
DELETE FROM :"schema".history
WHERE ctid = ANY (ARRAY(SELECT ctid FROM :"schema".history WHERE h_w_id = ? ORDER BY h_date LIMIT ?)) AND h_w_id + 0 = ?;

-- name: note_purge
UPDATE :"schema".pgsoak_dataset SET purged = true WHERE NOT purged;
