package io.pgsoak.sample.server;

import io.pgsoak.model.RowQueue;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.SamplerConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** Tells a row that everybody wants from one that somebody sits on: between two looks, the first changes hands. */
final class RowQueues {
    /** A look takes all of the lock manager's locks. */
    private static final Duration EVERY = Duration.ofSeconds(3);

    private Instant lookedAt = Instant.EPOCH;
    private List<String> heads = List.of();
    private String statement = "";
    private String table = "";

    void read(boolean sessionsWait, SamplerConnection connection, Readings readings) {
        Instant now = readings.now();
        if (!sessionsWait || now.isBefore(lookedAt.plus(EVERY))) {
            return;
        }
        QueryRow queue = connection.row("row_queue");
        List<String> present = queue.texts("heads");
        if (present.isEmpty()) {
            return;
        }
        String waiting = SessionDetails.statement(queue);
        // Only some of those who wait hold a lock that tells the table.
        if (!queue.text("relation").isEmpty() || !waiting.equals(statement)) {
            table = queue.text("relation");
        }
        readings.fact(
                new RowQueue(!heads.isEmpty() && Collections.disjoint(heads, present), table, waiting, present.size()));
        lookedAt = now;
        heads = present;
        statement = waiting;
    }
}
