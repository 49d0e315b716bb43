-- An amount is booked to an account alone, so that clients do not queue for tellers and branches.
\set account random(1, :scale * 100000)
\set teller random(1, :scale * 10)
\set branch random(1, :scale)
\set amount random(-5000, 5000)
BEGIN;
UPDATE pgbench_accounts SET abalance = abalance + :amount WHERE aid = :account;
SELECT abalance FROM pgbench_accounts WHERE aid = :account;
INSERT INTO pgbench_history VALUES (:teller, :branch, :account, :amount, CURRENT_TIMESTAMP);
COMMIT;
