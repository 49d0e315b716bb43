-- The nine tables of clause 1.3. Fixed-width columns come first, which saves padding.
-- Order ids, counts and running sums are wider than the specification's, which overflow within hours of a soak.

-- name: order_line
CREATE TABLE :"schema".order_line (
    ol_o_id        bigint NOT NULL,
    ol_delivery_d  timestamptz,
    ol_d_id        integer NOT NULL,
    ol_w_id        integer NOT NULL,
    ol_number      integer NOT NULL,
    ol_i_id        integer NOT NULL,
    ol_supply_w_id integer NOT NULL,
    ol_quantity    integer NOT NULL,
    ol_amount      numeric(6, 2) NOT NULL,
    ol_dist_info   char(24) NOT NULL
);

-- name: stock
CREATE TABLE :"schema".stock (
    s_i_id       integer NOT NULL,
    s_w_id       integer NOT NULL,
    s_ytd        bigint NOT NULL,
    s_order_cnt  bigint NOT NULL,
    s_remote_cnt bigint NOT NULL,
    s_quantity   integer NOT NULL,
    s_dist_01    char(24) NOT NULL,
    s_dist_02    char(24) NOT NULL,
    s_dist_03    char(24) NOT NULL,
    s_dist_04    char(24) NOT NULL,
    s_dist_05    char(24) NOT NULL,
    s_dist_06    char(24) NOT NULL,
    s_dist_07    char(24) NOT NULL,
    s_dist_08    char(24) NOT NULL,
    s_dist_09    char(24) NOT NULL,
    s_dist_10    char(24) NOT NULL,
    s_data       varchar(50) NOT NULL
);

-- name: customer
CREATE TABLE :"schema".customer (
    c_since        timestamptz NOT NULL,
    c_payment_cnt  bigint NOT NULL,
    c_delivery_cnt bigint NOT NULL,
    c_id           integer NOT NULL,
    c_d_id         integer NOT NULL,
    c_w_id         integer NOT NULL,
    c_first        varchar(16) COLLATE "C" NOT NULL,
    c_middle       char(2) NOT NULL,
    c_last         varchar(16) COLLATE "C" NOT NULL,
    c_street_1     varchar(20) NOT NULL,
    c_street_2     varchar(20) NOT NULL,
    c_city         varchar(20) NOT NULL,
    c_state        char(2) NOT NULL,
    c_zip          char(9) NOT NULL,
    c_phone        char(16) NOT NULL,
    c_credit       char(2) NOT NULL,
    c_credit_lim   numeric(12, 2) NOT NULL,
    c_discount     numeric(4, 4) NOT NULL,
    c_balance      numeric(24, 2) NOT NULL,
    c_ytd_payment  numeric(24, 2) NOT NULL,
    c_data         varchar(500) NOT NULL
);

-- name: item
CREATE TABLE :"schema".item (
    i_id    integer NOT NULL,
    i_im_id integer NOT NULL,
    i_name  varchar(24) NOT NULL,
    i_price numeric(5, 2) NOT NULL,
    i_data  varchar(50) NOT NULL
);

-- name: orders
CREATE TABLE :"schema".orders (
    o_id         bigint NOT NULL,
    o_entry_d    timestamptz NOT NULL,
    o_d_id       integer NOT NULL,
    o_w_id       integer NOT NULL,
    o_c_id       integer NOT NULL,
    o_carrier_id integer,
    o_ol_cnt     integer NOT NULL,
    o_all_local  integer NOT NULL
);

-- name: history
CREATE TABLE :"schema".history (
    h_date   timestamptz NOT NULL,
    h_c_id   integer NOT NULL,
    h_c_d_id integer NOT NULL,
    h_c_w_id integer NOT NULL,
    h_d_id   integer NOT NULL,
    h_w_id   integer NOT NULL,
    h_amount numeric(6, 2) NOT NULL,
    h_data   varchar(24) NOT NULL
);

-- name: new_order
CREATE TABLE :"schema".new_order (
    no_o_id bigint NOT NULL,
    no_d_id integer NOT NULL,
    no_w_id integer NOT NULL
);

-- name: district
CREATE TABLE :"schema".district (
    d_id        integer NOT NULL,
    d_w_id      integer NOT NULL,
    d_next_o_id bigint NOT NULL,
    d_name      varchar(10) NOT NULL,
    d_street_1  varchar(20) NOT NULL,
    d_street_2  varchar(20) NOT NULL,
    d_city      varchar(20) NOT NULL,
    d_state     char(2) NOT NULL,
    d_zip       char(9) NOT NULL,
    d_tax       numeric(4, 4) NOT NULL,
    d_ytd       numeric(24, 2) NOT NULL
);

-- name: warehouse
CREATE TABLE :"schema".warehouse (
    w_id       integer NOT NULL,
    w_name     varchar(10) NOT NULL,
    w_street_1 varchar(20) NOT NULL,
    w_street_2 varchar(20) NOT NULL,
    w_city     varchar(20) NOT NULL,
    w_state    char(2) NOT NULL,
    w_zip      char(9) NOT NULL,
    w_tax      numeric(4, 4) NOT NULL,
    w_ytd      numeric(24, 2) NOT NULL
);
