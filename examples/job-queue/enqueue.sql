INSERT INTO jobs (payload) VALUES (repeat('x', :payload_bytes));
