package io.pgsoak.load.workload;

import com.google.common.collect.Lists;
import io.pgsoak.postgres.Sql;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

/**
 * A ledger for any load, which adds nothing to its transactions. Each comparison notes where the server's transaction
 * ids and its WAL stand, and the clients count what is acknowledged of all that they send from then on. Every one of
 * those that wrote has a later id and a later commit record. So after a recovery the server must still have as many
 * committed ids from there on, and none is left if the WAL now ends before that place.
 *
 * <p>Other sessions' commits and subtransactions have ids too, so the count is a lower bound.
 */
public final class XidLedger extends CommitLedger {
    private static final String POSITION = Sql.file(XidLedger.class, "position.sql");
    private static final int MAX_MARKS = 48;
    private static final int LONGS_A_MARK = 9;
    private static final long MAX_COUNTED_IDS = 2_000_000;

    /** Transactions under way at a mark blur the count from there, so that from a few earlier ones is taken too. */
    private static final int MAX_COUNTED_MARKS = 3;

    /**
     * Where a server stood.
     *
     * @param start differs after each restart, recovery or failover
     * @param nextXid no id from this one on had finished
     * @param committedXid the newest that had committed, or 0
     */
    private record Position(
            long system, long start, long timeline, long nextXid, long committedXid, long lsn, boolean synchronous) {}

    /** A position, and what was acknowledged of the transactions that were sent between it and the next. */
    public static final class Mark {
        private final Position position;
        private final LongAdder writes = new LongAdder();
        private final LongAdder others = new LongAdder();

        private Mark(Position position) {
            this.position = position;
        }

        /** Takes whether the transaction is known to have written. A query may have, through a function. */
        public void acknowledge(boolean wrote) {
            (wrote ? writes : others).increment();
        }
    }

    private final boolean kept;
    private final Object comparing = new Object();

    /** Oldest first. */
    private volatile List<Mark> marks = List.of();

    private volatile Mark latest = new Mark(new Position(0, 0, 0, 0, 0, 0, true));
    private boolean writesElsewhere;

    /** Takes whether the load commits on the target itself, and not on the nodes of a cluster. */
    public XidLedger(boolean kept) {
        this.kept = kept;
    }

    @Override
    public boolean isKept() {
        return kept;
    }

    /** To be read before a transaction is sent. */
    public Mark mark() {
        return latest;
    }

    @Override
    public void compare(Statement statement) throws SQLException {
        if (!kept) {
            return;
        }
        synchronized (comparing) {
            Mark last = latest;
            long writes = last.writes.sum();
            Position now;
            long recoveredLsn;
            try (ResultSet row = statement.executeQuery(POSITION)) {
                if (!row.next()) {
                    return;
                }
                recoveredLsn = row.getLong("recovered_lsn");
                now = new Position(
                        row.getLong("system"),
                        row.getLong("start"),
                        row.getLong("timeline"),
                        row.getLong("next_xid"),
                        row.getLong("committed_xid"),
                        row.getLong("lsn"),
                        row.getBoolean("synchronous"));
            }
            if (marks.isEmpty()) {
                keep(List.of(new Mark(now)));
            } else if (now.start != last.position.start) {
                findLoss(statement, now, recoveredLsn);
                keep(List.of(new Mark(now)));
            } else {
                // As through a foreign table, or a view that drops its rows.
                writesElsewhere |= writes > now.nextXid - last.position.nextXid;
                if (!now.equals(last.position) || last.others.sum() > 0) {
                    append(new Mark(now));
                }
            }
        }
    }

    @Override
    public byte[] save() {
        List<Mark> all = marks;
        ByteBuffer saved = ByteBuffer.allocate(all.size() * LONGS_A_MARK * Long.BYTES);
        for (Mark mark : all) {
            Position at = mark.position;
            LongStream.of(at.system, at.start, at.timeline, at.nextXid, at.committedXid, at.lsn, at.synchronous ? 1 : 0)
                    .forEach(saved::putLong);
            saved.putLong(mark.writes.sum()).putLong(mark.others.sum());
        }
        return saved.array();
    }

    @Override
    public void restore(byte[] saved) {
        List<Mark> all = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(saved); in.remaining() >= LONGS_A_MARK * Long.BYTES; ) {
            Mark mark = new Mark(new Position(
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong() == 1));
            mark.writes.add(in.getLong());
            mark.others.add(in.getLong());
            all.add(mark);
        }
        if (!all.isEmpty()) {
            keep(all);
        }
    }

    /** Takes where the WAL ended in the server's recovery; 0 if it started without one. */
    private void findLoss(Statement statement, Position now, long recoveredLsn) throws SQLException {
        Position last = latest.position;
        if (writesElsewhere || now.system != last.system) {
            markUnchecked();
            return;
        }
        long writes = 0;
        long others = 0;
        long lost = 0;
        int counted = 0;
        boolean allSurvived = false;
        for (Mark mark : Lists.reverse(marks)) {
            boolean pastTheEnd = recoveredLsn > 0 && mark.position.lsn > recoveredLsn;
            if (!pastTheEnd
                    && (counted == MAX_COUNTED_MARKS || now.nextXid - mark.position.nextXid > MAX_COUNTED_IDS)) {
                break;
            }
            writes += mark.writes.sum();
            others += mark.others.sum();
            long survivors = pastTheEnd ? 0 : committedBetween(statement, mark.position.nextXid, now.nextXid);
            lost = Math.max(lost, writes - survivors);
            if (!pastTheEnd && counted++ == 0) {
                allSurvived = writes + others == 0 || (survivors == writes + others && tookAllIdsBefore(mark));
            }
        }
        // Ids that were seen committed and are gone tell of the transactions that were not known to write.
        long goneIds = last.committedXid - (now.committedXid == 0 ? now.nextXid : now.committedXid);
        lost += Math.max(0, Math.min(goneIds - lost, others));
        boolean mayLose = recoveredLsn > 0 && (!last.synchronous || now.timeline != last.timeline);
        if (lost > 0) {
            lose(lost);
        } else if (mayLose && !allSurvived) {
            markUnchecked();
        }
    }

    /** Whether the load's writes were the only ones to take ids until a mark. Otherwise other ids may stand in for lost ones. */
    private boolean tookAllIdsBefore(Mark mark) {
        List<Mark> before = marks.subList(0, marks.indexOf(mark));
        return !before.isEmpty()
                && mark.position.nextXid - before.get(0).position.nextXid
                        <= before.stream()
                                .mapToLong(earlier -> earlier.writes.sum())
                                .sum();
    }

    /** An id that is too old to have a status has survived. */
    private static long committedBetween(Statement statement, long from, long to) throws SQLException {
        try (ResultSet row = statement.executeQuery("SELECT count(*) FROM generate_series(" + from + ", " + (to - 1)
                + ") id WHERE pg_xact_status(id::text::xid8) IS DISTINCT FROM 'aborted'")) {
            row.next();
            return row.getLong(1);
        }
    }

    /** The older marks are thinned out, so that a standby which is hours behind still finds one. */
    private void append(Mark mark) {
        List<Mark> all = new ArrayList<>(marks);
        all.add(mark);
        for (int place = all.size() > MAX_MARKS ? MAX_MARKS / 2 - 1 : 0; place > 0; place -= 2) {
            Mark merged = all.remove(place);
            all.get(place - 1).writes.add(merged.writes.sumThenReset());
            all.get(place - 1).others.add(merged.others.sumThenReset());
        }
        keep(all);
    }

    private void keep(List<Mark> all) {
        marks = List.copyOf(all);
        latest = all.get(all.size() - 1);
    }
}
