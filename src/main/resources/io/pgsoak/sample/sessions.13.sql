-- A pool whose connections all expire together has a median age that keeps falling to nothing, and most sessions near it.
WITH sessions AS MATERIALIZED (
    SELECT greatest(extract(epoch FROM now() - backend_start)::float8, 0) AS age FROM pg_stat_activity
    WHERE datname = current_database() AND backend_type = 'client backend' AND application_name != current_setting('application_name')),
middle AS (SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY age) AS median FROM sessions)
SELECT count(*) AS sessions_open, round(min(median)) AS sessions_median_age_seconds,
    count(*) FILTER (WHERE abs(age - median) <= 3) AS sessions_same_age
FROM sessions, middle
