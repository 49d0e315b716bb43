-- What holds after any mix of the built-in scripts. Each query gives a row if its condition is broken.

-- name: 1
-- The accounts' balances add up to the history's amounts.
SELECT accounts, history
FROM (SELECT coalesce(sum(abalance), 0) AS accounts FROM :"schema".pgbench_accounts) a,
    (SELECT coalesce(sum(delta), 0) AS history FROM :"schema".pgbench_history) h
WHERE accounts != history;

-- name: 2
-- The tellers' balances add up to the branches'.
SELECT tellers, branches
FROM (SELECT coalesce(sum(tbalance), 0) AS tellers FROM :"schema".pgbench_tellers) t,
    (SELECT coalesce(sum(bbalance), 0) AS branches FROM :"schema".pgbench_branches) b
WHERE tellers != branches;
