-- The foreign keys of clause 1.3. They are added last, one after another, since each locks two tables.

-- name: district
ALTER TABLE :"schema".district ADD FOREIGN KEY (d_w_id) REFERENCES :"schema".warehouse;

-- name: customer
ALTER TABLE :"schema".customer ADD FOREIGN KEY (c_w_id, c_d_id) REFERENCES :"schema".district;

-- name: history
ALTER TABLE :"schema".history ADD FOREIGN KEY (h_c_w_id, h_c_d_id, h_c_id) REFERENCES :"schema".customer,
    ADD FOREIGN KEY (h_w_id, h_d_id) REFERENCES :"schema".district;

-- name: orders
ALTER TABLE :"schema".orders ADD FOREIGN KEY (o_w_id, o_d_id, o_c_id) REFERENCES :"schema".customer;

-- name: new_order
ALTER TABLE :"schema".new_order ADD FOREIGN KEY (no_w_id, no_d_id, no_o_id) REFERENCES :"schema".orders;

-- name: order_line
ALTER TABLE :"schema".order_line ADD FOREIGN KEY (ol_w_id, ol_d_id, ol_o_id) REFERENCES :"schema".orders,
    ADD FOREIGN KEY (ol_supply_w_id, ol_i_id) REFERENCES :"schema".stock;

-- name: stock
ALTER TABLE :"schema".stock ADD FOREIGN KEY (s_w_id) REFERENCES :"schema".warehouse,
    ADD FOREIGN KEY (s_i_id) REFERENCES :"schema".item;
