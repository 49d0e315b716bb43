package io.pgsoak.load.insert;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.pgsoak.load.workload.Terminal;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.load.workload.XidLedger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Deletes a table's oldest batch for each that is inserted once the indexes are there. */
final class DeleteTerminal implements Terminal {
    private final PurchaseTable table;
    private final int place;
    private final InsertProgress progress;
    private final XidLedger ledger;
    private boolean markedAsPurged;
    private @Nullable Connection connection;

    /** Going on from here spares each delete a walk over all that vacuum has yet to remove. */
    private long lastKey;

    DeleteTerminal(PurchaseTable table, int place, InsertProgress progress, XidLedger ledger) {
        this.ledger = ledger;
        this.table = table;
        this.place = place;
        this.progress = progress;
    }

    @Override
    public void attach(Connection opened) {
        connection = opened;
        markedAsPurged = false;
    }

    @Override
    public int next() {
        return progress.owesDelete(place) ? 0 : NOTHING;
    }

    @Override
    public Outcome execute() throws SQLException {
        if (!markedAsPurged) {
            Workload.Work.of(table.markAsPurged()).run(requireNonNull(connection));
            markedAsPurged = true;
        }
        // A batch that commits after a later one has been deleted must not be left behind.
        long settledKey = (progress.lastSettledBatch() + 1) * InsertConfig.KEYS_A_BATCH - 1;
        XidLedger.Mark mark = ledger.mark();
        try (PreparedStatement delete = requireNonNull(connection).prepareStatement(table.delete())) {
            delete.setLong(1, lastKey);
            delete.setLong(2, lastKey);
            try (ResultSet row = delete.executeQuery()) {
                checkState(row.next());
                progress.deleted(place, row.getLong(1));
                mark.acknowledge(row.getLong(1) > 0);
                lastKey = Math.min(row.getLong(2), settledKey);
            }
        }
        return Outcome.COMMITTED;
    }
}
