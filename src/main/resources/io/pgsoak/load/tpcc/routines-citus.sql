-- The routines of routines.sql for a Citus cluster, with the same arguments, results and order of locking.
--
-- Each is sent to the node that has its warehouse. Every statement names one warehouse, and nearly all name one table, since
-- Citus plans those quickly and runs them where they are. Only remote stock and remote customers involve another node.

-- name: tpcc_customer_by_name
-- Clause 2.5.2.2.
CREATE FUNCTION :"schema".tpcc_customer_by_name(in_w_id integer, in_d_id integer, in_last varchar) RETURNS integer
LANGUAGE plpgsql AS $$
DECLARE
    ids integer[];
BEGIN
    SELECT array_agg(c_id ORDER BY c_first) INTO ids FROM :"schema".customer
    WHERE c_w_id = in_w_id AND c_d_id = in_d_id AND c_last = in_last COLLATE "C";
    RETURN ids[(cardinality(ids) + 1) / 2];
END $$;

-- name: tpcc_new_order
-- Clause 2.4.2. A function cannot roll back, so the one order in a hundred whose last item is unknown is entered by a
-- second call, in a subtransaction that is then undone.
CREATE FUNCTION :"schema".tpcc_new_order(
    in_w_id integer, in_d_id integer, in_c_id integer, in_items integer[], in_suppliers integer[], in_quantities integer[],
    in_doomed boolean DEFAULT false,
    OUT valid boolean, OUT order_id bigint, OUT entered timestamptz, OUT last_name varchar, OUT credit bpchar,
    OUT discount numeric, OUT warehouse_tax numeric, OUT district_tax numeric, OUT total numeric, OUT names varchar[],
    OUT prices numeric[], OUT in_stock integer[], OUT brands text[], OUT amounts numeric[])
LANGUAGE plpgsql AS $$
DECLARE
    lines integer := cardinality(in_items);
    wanted integer := in_items[lines];
    all_local integer := (in_w_id = ALL (in_suppliers))::integer;
    n integer;
    supplier integer;
    quantity integer;
    remote integer;
    amount numeric;
    known record;
    taken record;
    info bpchar;
BEGIN
    PERFORM FROM :"schema".item WHERE i_id = wanted;
    valid := FOUND;
    IF NOT valid AND NOT in_doomed THEN
        BEGIN
            SELECT doomed.order_id, doomed.last_name, doomed.credit INTO order_id, last_name, credit
            FROM :"schema".tpcc_new_order(in_w_id, in_d_id, in_c_id, in_items, in_suppliers, in_quantities, true) doomed;
            RAISE SQLSTATE 'PS001';
        EXCEPTION WHEN SQLSTATE 'PS001' THEN
            RETURN;
        END;
    END IF;
    entered := now();
    total := 0;

    SELECT w_tax INTO STRICT warehouse_tax FROM :"schema".warehouse WHERE w_id = in_w_id;
    SELECT c_discount, c_last, c_credit INTO STRICT discount, last_name, credit
    FROM :"schema".customer WHERE c_w_id = in_w_id AND c_d_id = in_d_id AND c_id = in_c_id;

    UPDATE :"schema".district SET d_next_o_id = d_next_o_id + 1 WHERE d_w_id = in_w_id AND d_id = in_d_id
    RETURNING d_next_o_id - 1, d_tax INTO STRICT order_id, district_tax;

    INSERT INTO :"schema".orders (o_id, o_d_id, o_w_id, o_c_id, o_entry_d, o_ol_cnt, o_all_local)
    VALUES (order_id, in_d_id, in_w_id, in_c_id, entered, lines, all_local);
    INSERT INTO :"schema".new_order (no_o_id, no_d_id, no_w_id) VALUES (order_id, in_d_id, in_w_id);

    FOR n, supplier, wanted, quantity IN
        SELECT place, s, i, q FROM unnest(in_suppliers, in_items, in_quantities) WITH ORDINALITY AS line (s, i, q, place) ORDER BY 2, 3, 1
    LOOP
        SELECT i_name, i_price, i_data INTO known FROM :"schema".item WHERE i_id = wanted;
        CONTINUE WHEN NOT FOUND;
        remote := (supplier <> in_w_id)::integer;
        UPDATE :"schema".stock
        SET s_quantity = (s_quantity - quantity + 81) % 91 + 10, s_ytd = s_ytd + quantity, s_order_cnt = s_order_cnt + 1,
            s_remote_cnt = s_remote_cnt + remote
        WHERE s_w_id = supplier AND s_i_id = wanted
        RETURNING s_quantity, s_data, ARRAY[s_dist_01, s_dist_02, s_dist_03, s_dist_04, s_dist_05, s_dist_06, s_dist_07, s_dist_08,
            s_dist_09, s_dist_10] AS infos INTO STRICT taken;
        amount := quantity * known.i_price;
        info := taken.infos[in_d_id];
        INSERT INTO :"schema".order_line
            (ol_o_id, ol_d_id, ol_w_id, ol_number, ol_i_id, ol_supply_w_id, ol_quantity, ol_amount, ol_dist_info)
        VALUES (order_id, in_d_id, in_w_id, n, wanted, supplier, quantity, amount, info);
        names[n] := known.i_name;
        prices[n] := known.i_price;
        in_stock[n] := taken.s_quantity;
        brands[n] := CASE WHEN known.i_data LIKE '%ORIGINAL%' AND taken.s_data LIKE '%ORIGINAL%' THEN 'B' ELSE 'G' END;
        amounts[n] := amount;
        total := total + amount;
    END LOOP;
    total := round(total * (1 - discount) * (1 + warehouse_tax + district_tax), 2);
END $$;

-- name: tpcc_payment
-- Clause 2.5.2. Citus lets only immutable functions change a column, so the note for a bad credit is put together first.
CREATE FUNCTION :"schema".tpcc_payment(
    in_w_id integer, in_d_id integer, in_c_w_id integer, in_c_d_id integer, in_c_id integer, in_last varchar, in_cents integer,
    OUT customer_id integer, OUT paid timestamptz, OUT warehouse_address text, OUT district_address text,
    OUT customer_name text, OUT customer_address text, OUT phone text, OUT since timestamptz, OUT credit text,
    OUT credit_limit numeric, OUT discount numeric, OUT balance numeric, OUT customer_data text)
LANGUAGE plpgsql AS $$
DECLARE
    amount numeric := in_cents * 0.01;
    note text;
    warehouse_name text;
    district_name text;
BEGIN
    paid := now();
    customer_id := coalesce(in_c_id, :"schema".tpcc_customer_by_name(in_c_w_id, in_c_d_id, in_last));
    note := concat_ws(' ', customer_id, in_c_d_id, in_c_w_id, in_d_id, in_w_id, amount, '');

    UPDATE :"schema".customer
    SET c_balance = c_balance - amount, c_ytd_payment = c_ytd_payment + amount, c_payment_cnt = c_payment_cnt + 1,
        c_data = CASE WHEN c_credit = 'BC' THEN left(note || c_data, 500) ELSE c_data END
    WHERE c_w_id = in_c_w_id AND c_d_id = in_c_d_id AND c_id = customer_id
    RETURNING c_first || ' ' || c_middle || ' ' || c_last,
        c_street_1 || ' ' || c_street_2 || ' ' || c_city || ' ' || c_state || ' ' || c_zip,
        c_phone, c_since, c_credit, c_credit_lim, c_discount, c_balance, CASE WHEN c_credit = 'BC' THEN left(c_data, 200) END
    INTO STRICT customer_name, customer_address, phone, since, credit, credit_limit, discount, balance, customer_data;

    UPDATE :"schema".district SET d_ytd = d_ytd + amount WHERE d_w_id = in_w_id AND d_id = in_d_id
    RETURNING d_name, d_street_1 || ' ' || d_street_2 || ' ' || d_city || ' ' || d_state || ' ' || d_zip
    INTO STRICT district_name, district_address;

    UPDATE :"schema".warehouse SET w_ytd = w_ytd + amount WHERE w_id = in_w_id
    RETURNING w_name, w_street_1 || ' ' || w_street_2 || ' ' || w_city || ' ' || w_state || ' ' || w_zip
    INTO STRICT warehouse_name, warehouse_address;

    note := warehouse_name || '    ' || district_name;
    INSERT INTO :"schema".history (h_c_id, h_c_d_id, h_c_w_id, h_d_id, h_w_id, h_date, h_amount, h_data)
    VALUES (customer_id, in_c_d_id, in_c_w_id, in_d_id, in_w_id, paid, amount, note);
END $$;

-- name: tpcc_order_status
-- Clause 2.6.2.
CREATE FUNCTION :"schema".tpcc_order_status(
    in_w_id integer, in_d_id integer, in_c_id integer, in_last varchar,
    OUT customer_id integer, OUT customer_name text, OUT balance numeric, OUT order_id bigint, OUT entered timestamptz,
    OUT carrier_id integer, OUT items integer[], OUT suppliers integer[], OUT quantities integer[], OUT amounts numeric[],
    OUT delivered timestamptz[])
LANGUAGE plpgsql AS $$
BEGIN
    customer_id := coalesce(in_c_id, :"schema".tpcc_customer_by_name(in_w_id, in_d_id, in_last));

    SELECT concat_ws(' ', c_first, c_middle, c_last), c_balance INTO STRICT customer_name, balance
    FROM :"schema".customer WHERE c_w_id = in_w_id AND c_d_id = in_d_id AND c_id = customer_id;

    SELECT o_id, o_entry_d, o_carrier_id INTO order_id, entered, carrier_id
    FROM :"schema".orders WHERE o_w_id = in_w_id AND o_d_id = in_d_id AND o_c_id = customer_id ORDER BY o_id DESC LIMIT 1;

    SELECT array_agg(ol_i_id), array_agg(ol_supply_w_id), array_agg(ol_quantity), array_agg(ol_amount), array_agg(ol_delivery_d)
    INTO items, suppliers, quantities, amounts, delivered
    FROM :"schema".order_line WHERE ol_w_id = in_w_id AND ol_d_id = in_d_id AND ol_o_id = order_id;
END $$;

-- name: tpcc_delivery
-- Clause 2.7.4. All new orders are locked before the first customer is.
CREATE FUNCTION :"schema".tpcc_delivery(
    in_w_id integer, in_carrier_id integer, in_districts integer[] DEFAULT '{1,2,3,4,5,6,7,8,9,10}', OUT order_ids bigint[])
LANGUAGE plpgsql AS $$
DECLARE
    delivered timestamptz := now();
    d integer;
    oldest bigint;
    buyer integer;
    total numeric;
BEGIN
    order_ids := array_fill(NULL::bigint, ARRAY[10]);
    FOREACH d IN ARRAY in_districts LOOP
        SELECT no_o_id INTO oldest FROM :"schema".new_order WHERE no_w_id = in_w_id AND no_d_id = d ORDER BY no_o_id LIMIT 1 FOR UPDATE;
        order_ids[d] := oldest;
    END LOOP;
    FOREACH d IN ARRAY in_districts LOOP
        oldest := order_ids[d];
        CONTINUE WHEN oldest IS NULL;
        DELETE FROM :"schema".new_order WHERE no_w_id = in_w_id AND no_d_id = d AND no_o_id = oldest;
        UPDATE :"schema".orders SET o_carrier_id = in_carrier_id WHERE o_w_id = in_w_id AND o_d_id = d AND o_id = oldest
        RETURNING o_c_id INTO STRICT buyer;
        UPDATE :"schema".order_line SET ol_delivery_d = delivered WHERE ol_w_id = in_w_id AND ol_d_id = d AND ol_o_id = oldest;
        SELECT sum(ol_amount) INTO total FROM :"schema".order_line WHERE ol_w_id = in_w_id AND ol_d_id = d AND ol_o_id = oldest;
        UPDATE :"schema".customer SET c_balance = c_balance + total, c_delivery_cnt = c_delivery_cnt + 1
        WHERE c_w_id = in_w_id AND c_d_id = d AND c_id = buyer;
    END LOOP;
END $$;

-- name: tpcc_stock_level
-- Clause 2.8.2.
CREATE FUNCTION :"schema".tpcc_stock_level(in_w_id integer, in_d_id integer, in_threshold integer, OUT low_stock integer)
LANGUAGE plpgsql AS $$
DECLARE
    next_order_id bigint;
    items integer[];
BEGIN
    SELECT d_next_o_id INTO STRICT next_order_id FROM :"schema".district WHERE d_w_id = in_w_id AND d_id = in_d_id;
    SELECT array_agg(ol_i_id) INTO items FROM :"schema".order_line
    WHERE ol_w_id = in_w_id AND ol_d_id = in_d_id AND ol_o_id >= next_order_id - 20 AND ol_o_id < next_order_id;
    SELECT count(*) INTO low_stock FROM :"schema".stock WHERE s_w_id = in_w_id AND s_quantity < in_threshold AND s_i_id = ANY (items);
END $$;

-- name: tpcc_upkeep
-- Citus has no ctid, so history goes by its dates. The rows that were loaded share one, and are told apart by their customers.
CREATE FUNCTION :"schema".tpcc_upkeep(
    in_w_id integer, in_purge integer[], in_deliver integer[], in_history integer,
    OUT from_orders bigint, OUT from_order_line bigint, OUT from_history bigint, OUT from_new_order bigint)
LANGUAGE plpgsql AS $$
DECLARE
    owed integer;
    first_id bigint;
    last_id bigint;
    deleted bigint;
    last_date timestamptz;
    last_district integer;
    last_customer integer;
    districts integer[];
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('pgsoak upkeep'), in_w_id);
    from_orders := 0;
    from_order_line := 0;
    from_history := 0;
    from_new_order := 0;

    FOR d IN 1..10 LOOP
        owed := in_purge[d];
        CONTINUE WHEN owed = 0;
        SELECT min(o_id), max(o_id) INTO first_id, last_id
        FROM (SELECT o_id, o_carrier_id FROM :"schema".orders WHERE o_w_id = in_w_id AND o_d_id = d ORDER BY o_id LIMIT owed) oldest
        WHERE o_carrier_id IS NOT NULL;
        CONTINUE WHEN first_id IS NULL;

        DELETE FROM :"schema".order_line WHERE ol_w_id = in_w_id AND ol_d_id = d AND ol_o_id BETWEEN first_id AND last_id;
        GET DIAGNOSTICS deleted = ROW_COUNT;
        from_order_line := from_order_line + deleted;

        DELETE FROM :"schema".orders WHERE o_w_id = in_w_id AND o_d_id = d AND o_id BETWEEN first_id AND last_id;
        GET DIAGNOSTICS deleted = ROW_COUNT;
        from_orders := from_orders + deleted;
    END LOOP;

    SELECT h_date, h_c_d_id, h_c_id INTO last_date, last_district, last_customer
    FROM :"schema".history WHERE h_w_id = in_w_id ORDER BY 1, 2, 3 OFFSET in_history LIMIT 1;
    IF FOUND THEN
        DELETE FROM :"schema".history
        WHERE h_w_id = in_w_id AND h_date <= last_date AND (h_date, h_c_d_id, h_c_id) < (last_date, last_district, last_customer);
        GET DIAGNOSTICS from_history = ROW_COUNT;
    END IF;

    -- Changing a reference table locks it on every node, even if no row qualifies.
    PERFORM FROM :"schema".pgsoak_dataset WHERE NOT purged;
    IF FOUND THEN
        UPDATE :"schema".pgsoak_dataset SET purged = true;
    END IF;

    FOR round IN 1..(SELECT max(each) FROM unnest(in_deliver) AS owing (each)) LOOP
        districts := ARRAY(SELECT id FROM generate_series(1, 10) id WHERE in_deliver[id] >= round);
        from_new_order := from_new_order + cardinality(array_remove(:"schema".tpcc_delivery(in_w_id, 1, districts), NULL));
    END LOOP;
END $$;
