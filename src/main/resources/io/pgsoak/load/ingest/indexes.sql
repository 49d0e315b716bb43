-- The same for both methods, so that they differ in nothing but how old rows go.

-- name: readings_by_device
CREATE INDEX readings_by_device ON :"schema".readings (device, taken_at);

-- name: readings_by_time
CREATE INDEX readings_by_time ON :"schema".readings (taken_at);
