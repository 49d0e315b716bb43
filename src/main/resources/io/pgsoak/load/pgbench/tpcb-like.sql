-- An amount is booked to an account, a teller and a branch, and noted in the history.
\set account random(1, :scale * 100000)
\set teller random(1, :scale * 10)
\set branch random(1, :scale)
\set amount random(-5000, 5000)
BEGIN;
UPDATE pgbench_accounts SET abalance = abalance + :amount WHERE aid = :account;
SELECT abalance FROM pgbench_accounts WHERE aid = :account;
UPDATE pgbench_tellers SET tbalance = tbalance + :amount WHERE tid = :teller;
UPDATE pgbench_branches SET bbalance = bbalance + :amount WHERE bid = :branch;
INSERT INTO pgbench_history VALUES (:teller, :branch, :account, :amount, CURRENT_TIMESTAMP);
COMMIT;
