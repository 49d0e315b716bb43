-- Built after the rows are loaded, several at a time. A primary key locks its table, so each table's other indexes come last.

-- name: order_line_pkey
ALTER TABLE :"schema".order_line ADD CONSTRAINT order_line_pkey PRIMARY KEY (ol_w_id, ol_d_id, ol_o_id, ol_number);

-- name: stock_pkey
ALTER TABLE :"schema".stock ADD CONSTRAINT stock_pkey PRIMARY KEY (s_w_id, s_i_id);

-- name: customer_pkey
ALTER TABLE :"schema".customer ADD CONSTRAINT customer_pkey PRIMARY KEY (c_w_id, c_d_id, c_id);

-- name: orders_pkey
ALTER TABLE :"schema".orders ADD CONSTRAINT orders_pkey PRIMARY KEY (o_w_id, o_d_id, o_id);

-- name: new_order_pkey
ALTER TABLE :"schema".new_order ADD CONSTRAINT new_order_pkey PRIMARY KEY (no_w_id, no_d_id, no_o_id);

-- name: item_pkey
ALTER TABLE :"schema".item ADD CONSTRAINT item_pkey PRIMARY KEY (i_id);

-- name: district_pkey
ALTER TABLE :"schema".district ADD CONSTRAINT district_pkey PRIMARY KEY (d_w_id, d_id);

-- name: warehouse_pkey
ALTER TABLE :"schema".warehouse ADD CONSTRAINT warehouse_pkey PRIMARY KEY (w_id);

-- name: customer_by_name
CREATE INDEX customer_by_name ON :"schema".customer (c_w_id, c_d_id, c_last, c_first);

-- name: orders_by_customer
CREATE UNIQUE INDEX orders_by_customer ON :"schema".orders (o_w_id, o_d_id, o_c_id, o_id);

-- name: history_by_age
-- Not in the specification. It lets steady growth find the oldest rows.
CREATE INDEX history_by_age ON :"schema".history (h_w_id, h_date);
