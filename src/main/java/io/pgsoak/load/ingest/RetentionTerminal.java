package io.pgsoak.load.ingest;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.pgsoak.load.workload.Terminal;
import io.pgsoak.load.workload.XidLedger;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes partitions ahead and removes what has expired. It goes by the clock and the table alone, so a gap needs no care. */
final class RetentionTerminal implements Terminal {
    private static final int SPANS_AHEAD = 2;
    private static final Duration EVERY = Duration.ofSeconds(1);

    /** A drop that could not get its lock has held the writers up, and must not do so again at once. */
    private static final Duration AFTER_FAILURE = Duration.ofSeconds(10);

    /** The limit in {@code delete.sql}. */
    private static final int ROWS_A_DELETE = 20_000;

    private final IngestConfig config;
    private final String schema;
    private final Partitions partitions;
    private final AtomicLong expired;
    private final XidLedger ledger;
    private @Nullable Connection connection;
    private @Nullable Instant uncovered;
    private long expireAtNanos = System.nanoTime();

    RetentionTerminal(IngestConfig config, String schema, Partitions partitions, AtomicLong expired, XidLedger ledger) {
        this.ledger = ledger;
        this.config = config;
        this.schema = schema;
        this.partitions = partitions;
        this.expired = expired;
    }

    @Override
    public void attach(Connection opened) {
        connection = opened;
    }

    @Override
    public int next() {
        if (System.nanoTime() - expireAtNanos >= 0) {
            uncovered = null;
            return 0;
        }
        uncovered = Stream.iterate(Instant.now(), time -> time.plus(config.span()))
                .limit(SPANS_AHEAD + 1)
                .filter(time -> !partitions.covers(time))
                .findFirst()
                .orElse(null);
        return uncovered == null ? NOTHING : 0;
    }

    @Override
    public Outcome execute() throws SQLException {
        if (uncovered != null) {
            partitions.cover(requireNonNull(connection), uncovered);
            return Outcome.COMMITTED;
        }
        Duration rest = AFTER_FAILURE;
        try {
            rest = expire() ? Duration.ZERO : EVERY;
        } finally {
            expireAtNanos = System.nanoTime() + rest.toNanos();
        }
        return Outcome.COMMITTED;
    }

    /** Returns whether more may be due. */
    private boolean expire() throws SQLException {
        Instant cutoff = Instant.now().minus(config.retention());
        partitions.forgetBefore(cutoff);
        XidLedger.Mark mark = ledger.mark();
        try (PreparedStatement call =
                requireNonNull(connection).prepareStatement("SELECT " + schema + ".ingest_expire(?)")) {
            call.setObject(1, cutoff.atOffset(ZoneOffset.UTC));
            try (ResultSet row = call.executeQuery()) {
                checkState(row.next());
                long rows = row.getLong(1);
                expired.addAndGet(rows);
                if (rows > 0) {
                    mark.acknowledge(true);
                }
                return config.isPartitioned() ? !row.wasNull() : rows >= ROWS_A_DELETE;
            }
        }
    }
}
