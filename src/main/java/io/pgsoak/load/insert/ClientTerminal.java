package io.pgsoak.load.insert;

import static java.util.Objects.requireNonNull;

import io.pgsoak.load.workload.BatchSeries;
import io.pgsoak.load.workload.Terminal;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.load.workload.XidLedger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** A client, which does what the present step asks of it, or the paced writer beside one, which only inserts. */
final class ClientTerminal implements Terminal {
    private static final List<SecondaryIndex> INDEXES = List.of(SecondaryIndex.values());

    private final List<PurchaseTable> tables;
    private final int clients;
    private final boolean paced;
    private final PurchaseBatch batch;
    private final InsertProgress progress;
    private final SplittableRandom random;
    private final XidLedger ledger;

    /** By table, since each is deleted from on its own. */
    private final Map<Integer, BatchSeries> series = new HashMap<>();

    private @Nullable Connection connection;
    private InsertOperation operation = InsertOperation.INSERT;
    private int table;

    /** Kept through failures, since no other client will take it. */
    private @Nullable String build;

    ClientTerminal(
            List<PurchaseTable> tables,
            int client,
            int clients,
            boolean paced,
            PurchaseBatch batch,
            InsertProgress progress,
            XidLedger ledger,
            SplittableRandom random) {
        this.ledger = ledger;
        this.tables = tables;
        this.table = client;
        this.clients = clients;
        this.paced = paced;
        this.batch = batch;
        this.progress = progress;
        this.random = random;
    }

    @Override
    public void attach(Connection opened) {
        connection = opened;
        series.clear();
    }

    @Override
    public int next() {
        // With as many tables as clients each keeps to its own. With more, none is left out.
        table = (table + clients) % tables.size();
        operation = paced
                ? InsertOperation.PACED_INSERT
                : switch (progress.step()) {
                    case InsertProgress.LOAD, InsertProgress.INSERT -> InsertOperation.INSERT;
                    case InsertProgress.INDEX -> InsertOperation.CREATE_INDEX;
                    default -> InsertOperation.QUERY;
                };
        if (operation == InsertOperation.CREATE_INDEX) {
            build = build == null ? progress.takeBuild() : build;
            if (build == null) {
                return NOTHING;
            }
        } else if (operation != InsertOperation.QUERY) {
            batch.draw(random);
        }
        return InsertOperation.ALL.indexOf(operation);
    }

    @Override
    public Outcome execute() throws SQLException {
        Connection open = requireNonNull(connection);
        switch (operation) {
            case INSERT, PACED_INSERT -> insert(open);
            case CREATE_INDEX -> {
                Workload.Work.of(requireNonNull(build)).run(open);
                build = null;
                progress.built();
            }
            case QUERY -> query(open);
        }
        return Outcome.COMMITTED;
    }

    private void insert(Connection open) throws SQLException {
        BatchSeries own = series.computeIfAbsent(table, unused -> new BatchSeries());
        XidLedger.Mark mark = ledger.mark();
        progress.sending(this);
        try {
            progress.inserted(operation, table, batch.insert(open, tables.get(table), own.next()));
        } finally {
            progress.answered(this);
        }
        own.acknowledge();
        mark.acknowledge(true);
    }

    private void query(Connection open) throws SQLException {
        SecondaryIndex index = INDEXES.get(random.nextInt(INDEXES.size()));
        try (PreparedStatement query = open.prepareStatement(index.query(tables.get(table)))) {
            query.setInt(1, random.nextInt(index.values));
            query.execute();
        }
    }
}
