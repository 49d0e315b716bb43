package io.pgsoak.load.ingest;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

/** The times that are known to have a partition. Upkeep makes them ahead, and a writer that finds none makes its own. */
final class Partitions {
    private final IngestConfig config;
    private final String schema;
    private volatile ImmutableRangeSet<Instant> covered = ImmutableRangeSet.of();

    Partitions(IngestConfig config, String schema) {
        this.config = config;
        this.schema = schema;
    }

    /** A table without partitions takes any time. */
    boolean covers(Instant time) {
        return !config.isPartitioned() || covered.contains(time);
    }

    void cover(Connection connection, Instant time) throws SQLException {
        try (PreparedStatement call = connection.prepareStatement("SELECT * FROM " + schema + ".ingest_cover(?, ?)")) {
            call.setObject(1, time.atOffset(ZoneOffset.UTC));
            call.setLong(2, config.span().toSeconds());
            try (ResultSet row = call.executeQuery()) {
                checkState(row.next());
                add(Range.closedOpen(
                        row.getObject(1, OffsetDateTime.class).toInstant(),
                        row.getObject(2, OffsetDateTime.class).toInstant()));
            }
        }
    }

    synchronized void forgetBefore(Instant time) {
        covered = covered.subRangeSet(Range.atLeast(time));
    }

    /** For when the server turns out to have less than was known, as it may after a failover. */
    synchronized void forgetAll() {
        covered = ImmutableRangeSet.of();
    }

    private synchronized void add(Range<Instant> span) {
        covered = covered.union(ImmutableRangeSet.of(span));
    }
}
