-- The primary keys, the largest first.

-- name: pgbench_accounts_pkey
ALTER TABLE :"schema".pgbench_accounts ADD PRIMARY KEY (aid);

-- name: pgbench_tellers_pkey
ALTER TABLE :"schema".pgbench_tellers ADD PRIMARY KEY (tid);

-- name: pgbench_branches_pkey
ALTER TABLE :"schema".pgbench_branches ADD PRIMARY KEY (bid);
