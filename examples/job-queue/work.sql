-- Takes the oldest job that no other worker has, if there is one. To find it, the server steps over every dead row that
-- vacuum has not yet removed.
\set job 0
UPDATE jobs SET state = 'running'
WHERE id = (SELECT id FROM jobs WHERE state = 'waiting' ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
RETURNING id AS job \aset
\if :job > 0
    \sleep 1 ms
    DELETE FROM jobs WHERE id = :job;
\endif
