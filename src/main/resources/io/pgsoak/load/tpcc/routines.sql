-- The five transactions, one call each. Every one returns what the specification's terminal shows.
--
-- Rows are locked in one order, so that none can deadlock: new orders by district, then customers by district, then a
-- district, then either its warehouse or stock by warehouse and item.

-- name: tpcc_pin_plans
-- Pins plans to indexes and nested loops, for the transaction or for the session. A plan that was made for a table of two
-- rows, or for one that happened to be empty, would otherwise be kept as the table grows, and the soak would measure that.
-- Nested loops also keep the order of locking. Each routine calls it unless the session has, which saves 3% of their time.
CREATE FUNCTION :"schema".tpcc_pin_plans(in_local boolean) RETURNS void
LANGUAGE plpgsql AS $$
BEGIN
    PERFORM set_config('plan_cache_mode', 'force_generic_plan', in_local), set_config('jit', 'off', in_local),
        set_config('enable_seqscan', 'off', in_local), set_config('enable_bitmapscan', 'off', in_local),
        set_config('enable_hashjoin', 'off', in_local), set_config('enable_mergejoin', 'off', in_local),
        set_config('pgsoak.plans', 'pinned', in_local);
END $$;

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

-- name: tpcc_new_order
-- Clause 2.4.2. An order with an unknown item is entered like any other and then rolled back here, which needs no
-- subtransaction and, unlike an exception, leaves nothing in the server's log.
CREATE PROCEDURE :"schema".tpcc_new_order(
    in_w_id integer, in_d_id integer, in_c_id integer, in_items integer[], in_suppliers integer[], in_quantities integer[],
    INOUT valid boolean DEFAULT NULL, INOUT order_id bigint DEFAULT NULL, INOUT entered timestamptz DEFAULT NULL,
    INOUT last_name varchar DEFAULT NULL, INOUT credit bpchar DEFAULT NULL, INOUT discount numeric DEFAULT NULL,
    INOUT warehouse_tax numeric DEFAULT NULL, INOUT district_tax numeric DEFAULT NULL, INOUT total numeric DEFAULT NULL,
    INOUT names varchar[] DEFAULT NULL, INOUT prices numeric[] DEFAULT NULL, INOUT in_stock integer[] DEFAULT NULL,
    INOUT brands text[] DEFAULT NULL, INOUT amounts numeric[] DEFAULT NULL)
LANGUAGE plpgsql AS $$
DECLARE
    pending integer[] := in_items;
    missing integer := cardinality(in_items);
    infos bpchar[];
    line record;
BEGIN
    IF current_setting('pgsoak.plans', true) IS DISTINCT FROM 'pinned' THEN
        PERFORM :"schema".tpcc_pin_plans(true);
    END IF;
    entered := now();
    total := 0;

    SELECT w_tax, c_discount, c_last, c_credit INTO STRICT warehouse_tax, discount, last_name, credit
    FROM :"schema".warehouse, :"schema".customer
    WHERE w_id = in_w_id AND c_w_id = in_w_id AND c_d_id = in_d_id AND c_id = in_c_id;

    UPDATE :"schema".district SET d_next_o_id = d_next_o_id + 1
    WHERE d_w_id = in_w_id AND d_id = in_d_id
    RETURNING d_next_o_id - 1, d_tax INTO STRICT order_id, district_tax;

    INSERT INTO :"schema".orders (o_id, o_d_id, o_w_id, o_c_id, o_entry_d, o_ol_cnt, o_all_local)
    VALUES (order_id, in_d_id, in_w_id, in_c_id, entered, missing, (in_w_id = ALL (in_suppliers))::integer);

    INSERT INTO :"schema".new_order (no_o_id, no_d_id, no_w_id) VALUES (order_id, in_d_id, in_w_id);

    -- One UPDATE changes a row only once, so an item that is named again takes another round.
    LOOP
        FOR line IN
            -- The quantity stays within 10 to 100 and is topped up by 91, which is counting down modulo 91.
            UPDATE :"schema".stock
            SET s_quantity = (s_quantity - quantity + 81) % 91 + 10, s_ytd = s_ytd + quantity,
                s_order_cnt = s_order_cnt + 1, s_remote_cnt = s_remote_cnt + (supplier <> in_w_id)::integer
            FROM (SELECT in_suppliers[n] AS supplier, id, n::integer, in_quantities[n] AS quantity
                  FROM unnest(pending) WITH ORDINALITY AS wanted (id, n) ORDER BY 1, 2, 3) sorted
            CROSS JOIN LATERAL (SELECT i_name, i_price, i_data FROM :"schema".item WHERE i_id = sorted.id OFFSET 0) known
            WHERE s_w_id = supplier AND s_i_id = sorted.id
            RETURNING n, i_name, i_price, s_quantity, quantity * i_price AS amount,
                CASE WHEN i_data LIKE '%ORIGINAL%' AND s_data LIKE '%ORIGINAL%' THEN 'B' ELSE 'G' END AS brand,
                (ARRAY[s_dist_01, s_dist_02, s_dist_03, s_dist_04, s_dist_05, s_dist_06, s_dist_07, s_dist_08, s_dist_09,
                    s_dist_10])[in_d_id] AS info
        LOOP
            pending[line.n] := NULL;
            missing := missing - 1;
            names[line.n] := line.i_name;
            prices[line.n] := line.i_price;
            in_stock[line.n] := line.s_quantity;
            brands[line.n] := line.brand;
            amounts[line.n] := line.amount;
            infos[line.n] := line.info;
            total := total + line.amount;
        END LOOP;
        EXIT WHEN missing = 0 OR NOT FOUND;
    END LOOP;

    INSERT INTO :"schema".order_line
        (ol_o_id, ol_d_id, ol_w_id, ol_number, ol_i_id, ol_supply_w_id, ol_quantity, ol_amount, ol_dist_info)
    SELECT order_id, in_d_id, in_w_id, n, in_items[n], in_suppliers[n], in_quantities[n], amounts[n], infos[n]
    FROM generate_series(1, cardinality(in_items)) n WHERE pending[n] IS NULL;

    total := round(total * (1 - discount) * (1 + warehouse_tax + district_tax), 2);
    valid := missing = 0;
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
LANGUAGE plpgsql AS $$
DECLARE
    amount numeric := in_cents * 0.01;
    warehouse_name text;
    district_name text;
BEGIN
    IF current_setting('pgsoak.plans', true) IS DISTINCT FROM 'pinned' THEN
        PERFORM :"schema".tpcc_pin_plans(true);
    END IF;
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
LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF current_setting('pgsoak.plans', true) IS DISTINCT FROM 'pinned' THEN
        PERFORM :"schema".tpcc_pin_plans(true);
    END IF;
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
LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('pgsoak.plans', true) IS DISTINCT FROM 'pinned' THEN
        PERFORM :"schema".tpcc_pin_plans(true);
    END IF;
    order_ids := ARRAY(
        SELECT (SELECT no_o_id FROM :"schema".new_order WHERE no_w_id = in_w_id AND no_d_id = d AND d = ANY (in_districts)
                ORDER BY no_o_id LIMIT 1 FOR UPDATE)
        FROM generate_series(1, 10) d);

    DELETE FROM :"schema".new_order USING generate_series(1, 10) d
    WHERE no_w_id = in_w_id AND no_d_id = d AND no_o_id = order_ids[d];

    WITH carried AS (
        UPDATE :"schema".orders SET o_carrier_id = in_carrier_id FROM generate_series(1, 10) d
        WHERE o_w_id = in_w_id AND o_d_id = d AND o_id = order_ids[d]
        RETURNING o_d_id, o_c_id
    ), dated AS (
        UPDATE :"schema".order_line SET ol_delivery_d = now() FROM generate_series(1, 10) d
        WHERE ol_w_id = in_w_id AND ol_d_id = d AND ol_o_id = order_ids[d]
        RETURNING ol_d_id, ol_amount
    )
    UPDATE :"schema".customer SET c_balance = c_balance + total, c_delivery_cnt = c_delivery_cnt + 1
    FROM (SELECT o_d_id, o_c_id, total
          FROM carried JOIN (SELECT ol_d_id, sum(ol_amount) AS total FROM dated GROUP BY 1) totals ON ol_d_id = o_d_id
          ORDER BY 1) bills
    WHERE c_w_id = in_w_id AND c_d_id = o_d_id AND c_id = o_c_id;
END $$;

-- name: tpcc_stock_level
-- Clause 2.8.2.
CREATE FUNCTION :"schema".tpcc_stock_level(in_w_id integer, in_d_id integer, in_threshold integer, OUT low_stock integer)
LANGUAGE plpgsql STABLE AS $$
DECLARE
    next_order_id bigint;
BEGIN
    IF current_setting('pgsoak.plans', true) IS DISTINCT FROM 'pinned' THEN
        PERFORM :"schema".tpcc_pin_plans(true);
    END IF;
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
LANGUAGE plpgsql AS $$
DECLARE
    first_id bigint;
    last_id bigint;
    deleted bigint;
    districts integer[];
BEGIN
    IF current_setting('pgsoak.plans', true) IS DISTINCT FROM 'pinned' THEN
        PERFORM :"schema".tpcc_pin_plans(true);
    END IF;
    -- Two drivers must not pick the same old rows.
    PERFORM pg_advisory_xact_lock(hashtext('pgsoak upkeep'), in_w_id);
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
