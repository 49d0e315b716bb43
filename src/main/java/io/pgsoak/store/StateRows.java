package io.pgsoak.store;

import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** The table {@code state}. */
final class StateRows {
    private StateRows() {}

    static void put(Handle handle, String runId, String name, byte[] data) {
        handle.execute(
                "INSERT INTO state VALUES (?, ?, ?) ON CONFLICT (run_id, name) DO UPDATE SET data = excluded.data",
                runId,
                name,
                data);
    }

    static Optional<byte[]> find(Handle handle, String runId, String name) {
        return handle.select("SELECT data FROM state WHERE run_id = ? AND name = ?", runId, name)
                .mapTo(byte[].class)
                .findOne();
    }
}
