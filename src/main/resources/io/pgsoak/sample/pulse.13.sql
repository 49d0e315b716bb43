-- It reads a table, since from version 15 a backend that reads none never reports its transactions, and those of the
-- samplers could not be taken off the server's count.
SELECT count(*) AS up FROM pg_database WHERE datname = current_database()
