-- pgbench's tables, with its names and widths, so that scripts written for it run on them.

-- name: pgbench_accounts
CREATE TABLE :"schema".pgbench_accounts (aid integer NOT NULL, bid integer, abalance integer, filler character(84));

-- name: pgbench_tellers
CREATE TABLE :"schema".pgbench_tellers (tid integer NOT NULL, bid integer, tbalance integer, filler character(84));

-- name: pgbench_branches
CREATE TABLE :"schema".pgbench_branches (bid integer NOT NULL, bbalance integer, filler character(88));

-- name: pgbench_history
CREATE TABLE :"schema".pgbench_history (
    tid integer, bid integer, aid integer, delta integer, mtime timestamp, filler character(22));
