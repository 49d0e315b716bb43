package io.pgsoak.load.age;

import io.pgsoak.postgres.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;

/**
 * Stands in for the updates and deletes that are not replayed. It updates rows to themselves, at random, until a table has the
 * free space in its pages and the scattered index entries that it would settle at.
 */
record WorkingRoom(Handle handle, PacedVacuum vacuum, MeasuredGrowth growth, double napSeconds) {
    /** By then each page has shed a row, and has room for heap-only updates. */
    private static final double UPDATES_A_PAGE = 5;
    /** A table grows to hold its dead rows just before each vacuum, and the next rows then fill that room. */
    private static final double OF_THRESHOLD = 0.75;

    private static final double FEW_HEAP_ONLY = 0.01;
    private static final long PAGES_A_STATEMENT = 20_000;

    /**
     * Gives one table its room, and returns the rows that it rewrote.
     *
     * @param sinceStart what the replay and the bulk writer have done to it
     * @param inBulk the writer's part of that
     */
    private long give(Census.Leaf leaf, Census.Counts sinceStart, Census.Counts inBulk, double threshold) {
        Census.Counts measured =
                growth.last().of(leaf.table()).plus(-1, growth.first().of(leaf.table()));
        if (measured.updates() + measured.deletes() == 0 || inBulk.updates() + inBulk.deletes() > 0) {
            return 0;
        }
        boolean grows = growth.growing().containsKey(leaf.root());
        double pages = (double) Sql.number(
                handle,
                "SELECT pg_relation_size(CAST(? AS oid)) / current_setting('block_size')::int",
                leaf.table().oid());
        if (!grows && (double) measured.hotUpdates() > FEW_HEAP_ONLY * (double) measured.updates()) {
            double rows = Math.min(
                    growth.times() * (double) measured.updates(),
                    UPDATES_A_PAGE * pages - (double) sinceStart.updates());
            return rewrite(leaf.table(), (long) pages, rows, true);
        }
        double rows = Math.min(
                growth.times() * (double) measured.dead(),
                OF_THRESHOLD * threshold - (double) (grows ? 0 : sinceStart.dead()));
        return rewrite(leaf.table(), (long) pages, rows, false);
    }

    /** Goes over the table again and again, for one row of each page. Unless the pages are pruned in between, the rows must move. */
    private long rewrite(TableRef table, long pages, double rows, boolean pruned) {
        if (rows < 1 || pages < 1) {
            return 0;
        }
        TableShape shape = TableShape.read(handle, table);
        List<String> columns = shape.columns().stream()
                .filter(column -> !column.alwaysIdentity())
                .map(TableShape.Column::sql)
                .toList();
        if (columns.isEmpty()) {
            return 0;
        }
        long perPage = Sql.number(
                handle,
                "SELECT ceil(greatest(1, reltuples / greatest(1, relpages)))::bigint FROM pg_class WHERE oid = CAST(? AS oid)",
                table.oid());
        long rewritten = 0;
        // A row that is fetched by its place leaves its page unpruned, and a scan does not.
        for (double done = 0; done < rows; done += (double) pages) {
            if (pruned) {
                Sql.number(handle, "SELECT count(ctid) FROM ONLY " + table.sql());
            }
            for (long page = 0; page < pages; page += PAGES_A_STATEMENT) {
                String update = "UPDATE ONLY " + table.sql() + " SET " + columns.get(0) + " = " + columns.get(0)
                        + " WHERE ctid = ANY (ARRAY(SELECT format('(%s,%s)', page, 1 + floor(random() * " + perPage
                        + "))::tid FROM generate_series(" + page + ", "
                        + (Math.min(pages, page + PAGES_A_STATEMENT) - 1)
                        + ") page WHERE random() < " + (rows - done) / (double) pages + "))";
                rewritten += shape.write(handle, List.of("SET LOCAL enable_seqscan = off", update));
            }
        }
        vacuum.advance(napSeconds);
        return rewritten;
    }

    /** Does all the tables that may be written, and returns the rows rewritten for each root. */
    Map<TableRef, Long> giveAll(Census start, Census now, Predicate<TableRef> ours, Shortfalls shortfalls) {
        Map<Long, Double> thresholds = vacuum.thresholds();
        Map<TableRef, Long> rewritten = new HashMap<>();
        for (Census.Leaf leaf : now.leaves().values()) {
            TableRef table = leaf.table();
            if (ours.test(leaf.root())) {
                shortfalls.attempt(
                        table,
                        "Its rows cannot be rewritten, so it has only the free space that the replay left.",
                        () -> rewritten.merge(
                                leaf.root(),
                                give(
                                        leaf,
                                        leaf.counts().plus(-1, start.of(table)),
                                        leaf.counts().plus(-1, growth.last().of(table)),
                                        thresholds.getOrDefault(table.oid(), 0.0)),
                                Long::sum));
            }
        }
        return rewritten;
    }
}
