-- The five transactions, one call each. Every one returns what the specification's terminal shows.
--
-- Rows are locked in one order, so that none can deadlock: new orders by district, then customers by district, then a
-- district, then either its warehouse or stock by warehouse and item.
--
-- Each function pins its plans to indexes and nested loops. A plan that was made for a table of two rows, or for one
-- that happened to be empty, would otherwise be kept as the table grows, and the soak would measure that. Nested loops
-- also keep the order of locking.

-- name: tpcc_customer_by_name
-- Clause 2.5.2.2: of the customers with a last name, sorted by first name, the middle one.
CREATE FUNCTION :"schema".tpcc_customer_by_name(in_w_id integer, in_d_id integer, in_last varchar) RETURNS integer
LANGUAGE plpgsql STABLE AS $$
DECLARE
    ids integer[] := ARRAY(
        SELECT c_id FROM :"schema".customer
        WHERE c_w_id = in_w_id AND c_d_id = in_d_id AND c_last = in_last COLLATE "C"
        ORDER BY c_first);
BEGIN
    RETURN ids[(cardinality(ids) + 1) / 2];
END $$;

-- name: tpcc_enter_order
-- The work of New-Order. It is apart from the procedure because a procedure with settings cannot roll back.
CREATE FUNCTION :"schema".tpcc_enter_order(
    in_w_id integer, in_d_id integer, in_c_id integer, in_items integer[], in_suppliers integer[], in_quantities integer[],
    OUT valid boolean, OUT order_id bigint, OUT entered timestamptz, OUT last_name text, OUT credit text,
    OUT discount numeric, OUT warehouse_tax numeric, OUT district_tax numeric, OUT total numeric,
    OUT names text[], OUT prices numeric[], OUT in_stock integer[], OUT brands text[], OUT amounts numeric[])
LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off
SET enable_hashjoin = off SET enable_mergejoin = off SET jit = off
AS $$
BEGIN
    entered := now();

    SELECT w_tax, c_discount, c_last, c_credit INTO STRICT warehouse_tax, discount, last_name, credit
    FROM :"schema".warehouse, :"schema".customer
    WHERE w_id = in_w_id AND c_w_id = in_w_id AND c_d_id = in_d_id AND c_id = in_c_id;

    UPDATE :"schema".district SET d_next_o_id = d_next_o_id + 1
    WHERE d_w_id = in_w_id AND d_id = in_d_id
    RETURNING d_next_o_id - 1, d_tax INTO STRICT order_id, district_tax;

    INSERT INTO :"schema".orders (o_id, o_d_id, o_w_id, o_c_id, o_entry_d, o_ol_cnt, o_all_local)
    VALUES (order_id, in_d_id, in_w_id, in_c_id, entered, cardinality(in_items), (in_w_id = ALL (in_suppliers))::integer);

    INSERT INTO :"schema".new_order (no_o_id, no_d_id, no_w_id) VALUES (order_id, in_d_id, in_w_id);

    WITH wanted AS (
        SELECT * FROM unnest(in_items, in_suppliers, in_quantities) WITH ORDINALITY AS line (item, supplier, quantity, number)
    ), taken AS (
        -- One UPDATE changes a row only once, so an item that is named twice is summed first. The quantity stays
        -- within 10 to 100 and is topped up by 91, which is the same as counting down modulo 91.
        UPDATE :"schema".stock
        SET s_quantity = (s_quantity - summed.quantity - 10 + 182) % 91 + 10,
            s_ytd = s_ytd + summed.quantity,
            s_order_cnt = s_order_cnt + summed.lines,
            s_remote_cnt = s_remote_cnt + CASE WHEN supplier = in_w_id THEN 0 ELSE summed.lines END
        FROM (SELECT supplier, item, sum(quantity)::integer AS quantity, count(*) AS lines
              FROM wanted GROUP BY supplier, item ORDER BY supplier, item) summed
        WHERE s_w_id = summed.supplier AND s_i_id = summed.item
        RETURNING s_w_id, s_i_id, s_quantity, s_data,
            CASE in_d_id WHEN 1 THEN s_dist_01 WHEN 2 THEN s_dist_02 WHEN 3 THEN s_dist_03 WHEN 4 THEN s_dist_04
                WHEN 5 THEN s_dist_05 WHEN 6 THEN s_dist_06 WHEN 7 THEN s_dist_07 WHEN 8 THEN s_dist_08
                WHEN 9 THEN s_dist_09 ELSE s_dist_10 END AS dist_info
    ), priced AS (
        SELECT number, item, supplier, quantity, i_name, i_price, s_quantity, dist_info, quantity * i_price AS amount,
            CASE WHEN i_data LIKE '%ORIGINAL%' AND s_data LIKE '%ORIGINAL%' THEN 'B' ELSE 'G' END AS brand
        FROM wanted
        JOIN taken ON s_w_id = supplier AND s_i_id = item
        CROSS JOIN LATERAL (SELECT i_name, i_price, i_data FROM :"schema".item WHERE i_id = wanted.item OFFSET 0) found
        ORDER BY number
    ), inserted AS (
        INSERT INTO :"schema".order_line
            (ol_o_id, ol_d_id, ol_w_id, ol_number, ol_i_id, ol_supply_w_id, ol_quantity, ol_amount, ol_dist_info)
        SELECT order_id, in_d_id, in_w_id, number, item, supplier, quantity, amount, dist_info FROM priced
    )
    SELECT count(*) = cardinality(in_items), round(sum(amount) * (1 - discount) * (1 + warehouse_tax + district_tax), 2),
        array_agg(i_name), array_agg(i_price), array_agg(s_quantity), array_agg(brand), array_agg(amount)
    INTO valid, total, names, prices, in_stock, brands, amounts
    FROM priced;
END $$;

-- name: tpcc_new_order
-- Clause 2.4.2. An order with an unknown item is entered like any other and then rolled back here, which needs no
-- subtransaction and, unlike an exception, leaves nothing in the server's log.
CREATE PROCEDURE :"schema".tpcc_new_order(
    in_w_id integer, in_d_id integer, in_c_id integer, in_items integer[], in_suppliers integer[], in_quantities integer[],
    INOUT valid boolean DEFAULT NULL, INOUT order_id bigint DEFAULT NULL, INOUT entered timestamptz DEFAULT NULL,
    INOUT last_name text DEFAULT NULL, INOUT credit text DEFAULT NULL, INOUT discount numeric DEFAULT NULL,
    INOUT warehouse_tax numeric DEFAULT NULL, INOUT district_tax numeric DEFAULT NULL, INOUT total numeric DEFAULT NULL,
    INOUT names text[] DEFAULT NULL, INOUT prices numeric[] DEFAULT NULL, INOUT in_stock integer[] DEFAULT NULL,
    INOUT brands text[] DEFAULT NULL, INOUT amounts numeric[] DEFAULT NULL)
LANGUAGE plpgsql AS $$
BEGIN
    SELECT * INTO valid, order_id, entered, last_name, credit, discount, warehouse_tax, district_tax, total,
        names, prices, in_stock, brands, amounts
    FROM :"schema".tpcc_enter_order(in_w_id, in_d_id, in_c_id, in_items, in_suppliers, in_quantities);
    IF NOT valid THEN
        ROLLBACK;
    END IF;
END $$;

-- name: tpcc_payment
-- Clause 2.5.2. The warehouse is the hottest row, so it is locked last.
CREATE FUNCTION :"schema".tpcc_payment(
    in_w_id integer, in_d_id integer, in_c_w_id integer, in_c_d_id integer, in_c_id integer, in_last varchar, in_cents integer,
    OUT customer_id integer, OUT paid timestamptz, OUT warehouse_address text, OUT district_address text,
    OUT customer_name text, OUT customer_address text, OUT phone text, OUT since timestamptz, OUT credit text,
    OUT credit_limit numeric, OUT discount numeric, OUT balance numeric, OUT customer_data text)
LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off
AS $$
DECLARE
    amount numeric := in_cents * 0.01;
    warehouse_name text;
    district_name text;
BEGIN
    paid := now();
    customer_id := coalesce(in_c_id, :"schema".tpcc_customer_by_name(in_c_w_id, in_c_d_id, in_last));

    UPDATE :"schema".customer
    SET c_balance = c_balance - amount, c_ytd_payment = c_ytd_payment + amount, c_payment_cnt = c_payment_cnt + 1,
        c_data = CASE WHEN c_credit = 'BC'
            THEN left(concat_ws(' ', c_id, c_d_id, c_w_id, in_d_id, in_w_id, amount, c_data), 500)
            ELSE c_data END
    WHERE c_w_id = in_c_w_id AND c_d_id = in_c_d_id AND c_id = customer_id
    RETURNING concat_ws(' ', c_first, c_middle, c_last), concat_ws(' ', c_street_1, c_street_2, c_city, c_state, c_zip),
        c_phone, c_since, c_credit, c_credit_lim, c_discount, c_balance, CASE WHEN c_credit = 'BC' THEN left(c_data, 200) END
    INTO STRICT customer_name, customer_address, phone, since, credit, credit_limit, discount, balance, customer_data;

    UPDATE :"schema".district SET d_ytd = d_ytd + amount
    WHERE d_w_id = in_w_id AND d_id = in_d_id
    RETURNING d_name, concat_ws(' ', d_street_1, d_street_2, d_city, d_state, d_zip) INTO STRICT district_name, district_address;

    UPDATE :"schema".warehouse SET w_ytd = w_ytd + amount
    WHERE w_id = in_w_id
    RETURNING w_name, concat_ws(' ', w_street_1, w_street_2, w_city, w_state, w_zip) INTO STRICT warehouse_name, warehouse_address;

    INSERT INTO :"schema".history (h_c_id, h_c_d_id, h_c_w_id, h_d_id, h_w_id, h_date, h_amount, h_data)
    VALUES (customer_id, in_c_d_id, in_c_w_id, in_d_id, in_w_id, paid, amount, warehouse_name || '    ' || district_name);
END $$;

-- name: tpcc_order_status
-- Clause 2.6.2. Being STABLE, it reads everything from one snapshot.
CREATE FUNCTION :"schema".tpcc_order_status(
    in_w_id integer, in_d_id integer, in_c_id integer, in_last varchar,
    OUT customer_id integer, OUT customer_name text, OUT balance numeric, OUT order_id bigint, OUT entered timestamptz,
    OUT carrier_id integer, OUT items integer[], OUT suppliers integer[], OUT quantities integer[], OUT amounts numeric[],
    OUT delivered timestamptz[])
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off
AS $$
BEGIN
    customer_id := coalesce(in_c_id, :"schema".tpcc_customer_by_name(in_w_id, in_d_id, in_last));

    SELECT concat_ws(' ', c_first, c_middle, c_last), c_balance INTO STRICT customer_name, balance
    FROM :"schema".customer WHERE c_w_id = in_w_id AND c_d_id = in_d_id AND c_id = customer_id;

    SELECT o_id, o_entry_d, o_carrier_id INTO order_id, entered, carrier_id
    FROM :"schema".orders WHERE o_w_id = in_w_id AND o_d_id = in_d_id AND o_c_id = customer_id
    ORDER BY o_id DESC LIMIT 1;

    SELECT array_agg(ol_i_id), array_agg(ol_supply_w_id), array_agg(ol_quantity), array_agg(ol_amount), array_agg(ol_delivery_d)
    INTO items, suppliers, quantities, amounts, delivered
    FROM :"schema".order_line WHERE ol_w_id = in_w_id AND ol_d_id = in_d_id AND ol_o_id = order_id;
END $$;

-- name: tpcc_delivery
-- Clause 2.7.4. Returns the order delivered in each district, or null where there was none. A second delivery for the
-- same warehouse waits for the first and then takes the next orders, so that none is delivered out of turn.
CREATE FUNCTION :"schema".tpcc_delivery(
    in_w_id integer, in_carrier_id integer, in_districts integer[] DEFAULT '{1,2,3,4,5,6,7,8,9,10}', OUT order_ids bigint[])
LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off
AS $$
DECLARE
    district_id integer;
    order_id bigint;
    customer_ids integer[];
    totals numeric[];
    customer_id integer;
    total numeric;
BEGIN
    FOREACH district_id IN ARRAY in_districts LOOP
        DELETE FROM :"schema".new_order
        WHERE no_w_id = in_w_id AND no_d_id = district_id AND no_o_id = (
            SELECT no_o_id FROM :"schema".new_order WHERE no_w_id = in_w_id AND no_d_id = district_id
            ORDER BY no_o_id LIMIT 1 FOR UPDATE)
        RETURNING no_o_id INTO order_id;
        order_ids[district_id] := order_id;
        CONTINUE WHEN order_id IS NULL;

        UPDATE :"schema".orders SET o_carrier_id = in_carrier_id
        WHERE o_w_id = in_w_id AND o_d_id = district_id AND o_id = order_id
        RETURNING o_c_id INTO STRICT customer_id;

        WITH delivered AS (
            UPDATE :"schema".order_line SET ol_delivery_d = now()
            WHERE ol_w_id = in_w_id AND ol_d_id = district_id AND ol_o_id = order_id
            RETURNING ol_amount)
        SELECT sum(ol_amount) INTO total FROM delivered;

        customer_ids[district_id] := customer_id;
        totals[district_id] := total;
    END LOOP;

    FOREACH district_id IN ARRAY in_districts LOOP
        CONTINUE WHEN order_ids[district_id] IS NULL;
        UPDATE :"schema".customer SET c_balance = c_balance + totals[district_id], c_delivery_cnt = c_delivery_cnt + 1
        WHERE c_w_id = in_w_id AND c_d_id = district_id AND c_id = customer_ids[district_id];
    END LOOP;
END $$;

-- name: tpcc_stock_level
-- Clause 2.8.2.
CREATE FUNCTION :"schema".tpcc_stock_level(in_w_id integer, in_d_id integer, in_threshold integer, OUT low_stock integer)
LANGUAGE plpgsql STABLE
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off
AS $$
DECLARE
    next_order_id bigint;
BEGIN
    SELECT d_next_o_id INTO STRICT next_order_id FROM :"schema".district WHERE d_w_id = in_w_id AND d_id = in_d_id;

    SELECT count(*) INTO low_stock FROM :"schema".stock
    WHERE s_w_id = in_w_id AND s_quantity < in_threshold AND s_i_id = ANY (ARRAY(
        SELECT ol_i_id FROM :"schema".order_line
        WHERE ol_w_id = in_w_id AND ol_d_id = in_d_id AND ol_o_id >= next_order_id - 20 AND ol_o_id < next_order_id));
END $$;

-- name: tpcc_upkeep
-- Not in the specification. It purges so many of each district's oldest delivered orders, with their lines, and of the
-- warehouse's oldest history, and delivers so many orders in each district. Returns the rows deleted from each table.
CREATE FUNCTION :"schema".tpcc_upkeep(
    in_w_id integer, in_purge integer[], in_deliver integer[], in_history integer,
    OUT from_orders bigint, OUT from_order_line bigint, OUT from_history bigint, OUT from_new_order bigint)
LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan SET enable_seqscan = off SET enable_bitmapscan = off SET jit = off
AS $$
DECLARE
    first_id bigint;
    last_id bigint;
    deleted bigint;
    districts integer[];
BEGIN
    from_orders := 0;
    from_order_line := 0;
    from_new_order := 0;

    FOR district_id IN 1..10 LOOP
        CONTINUE WHEN in_purge[district_id] = 0;
        -- Orders are delivered in turn, so the delivered ones among the oldest have consecutive ids.
        SELECT min(o_id), max(o_id) INTO first_id, last_id
        FROM (SELECT o_id, o_carrier_id FROM :"schema".orders WHERE o_w_id = in_w_id AND o_d_id = district_id
              ORDER BY o_id LIMIT in_purge[district_id]) oldest
        WHERE o_carrier_id IS NOT NULL;

        DELETE FROM :"schema".order_line WHERE ol_w_id = in_w_id AND ol_d_id = district_id AND ol_o_id BETWEEN first_id AND last_id;
        GET DIAGNOSTICS deleted = ROW_COUNT;
        from_order_line := from_order_line + deleted;

        DELETE FROM :"schema".orders WHERE o_w_id = in_w_id AND o_d_id = district_id AND o_id BETWEEN first_id AND last_id;
        GET DIAGNOSTICS deleted = ROW_COUNT;
        from_orders := from_orders + deleted;
    END LOOP;

    -- A ctid is unique only within one partition. The warehouse is tested so that no index can serve for it.
    DELETE FROM :"schema".history
    WHERE ctid = ANY (ARRAY(SELECT ctid FROM :"schema".history WHERE h_w_id = in_w_id ORDER BY h_date LIMIT in_history))
        AND h_w_id + 0 = in_w_id;
    GET DIAGNOSTICS from_history = ROW_COUNT;

    UPDATE :"schema".pgsoak_dataset SET purged = true WHERE NOT purged;

    -- Last, since a Delivery may have to wait for these locks. Each round's districts are among the last round's, whose
    -- oldest new orders are already locked, so the order of locking holds.
    FOR round IN 1..(SELECT max(owed) FROM unnest(in_deliver) owed) LOOP
        districts := ARRAY(SELECT id FROM generate_series(1, 10) id WHERE in_deliver[id] >= round);
        from_new_order := from_new_order + (SELECT count(id) FROM unnest(:"schema".tpcc_delivery(in_w_id, 1, districts)) id);
    END LOOP;
END $$;
