package io.pgsoak.workload.insert;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.pgsoak.load.Terminal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Deletes a table's oldest batch for each that is inserted once the indexes are there. */
final class DeleteTerminal implements Terminal {
    private final PurchaseTable table;
    private final int place;
    private final Progress progress;
    private @Nullable Connection connection;

    /** Going on from here spares each delete a walk over all that vacuum has yet to remove. */
    private long lastKey;

    DeleteTerminal(PurchaseTable table, int place, Progress progress) {
        this.table = table;
        this.place = place;
        this.progress = progress;
    }

    @Override
    public void attach(Connection opened) {
        connection = opened;
    }

    @Override
    public int next() {
        return progress.owesDelete(place) ? 0 : NOTHING;
    }

    @Override
    public Outcome execute() throws SQLException {
        try (PreparedStatement delete = requireNonNull(connection).prepareStatement(table.delete())) {
            delete.setLong(1, lastKey);
            delete.setLong(2, lastKey);
            try (ResultSet row = delete.executeQuery()) {
                checkState(row.next());
                progress.deleted(place, row.getLong(1));
                lastKey = row.getLong(2);
            }
        }
        return Outcome.COMMITTED;
    }
}
