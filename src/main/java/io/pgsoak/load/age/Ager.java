package io.pgsoak.load.age;

import io.pgsoak.load.workload.AgeRules;
import io.pgsoak.load.workload.Mix;
import io.pgsoak.model.Aged;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.function.ObjDoubleConsumer;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ages data once. It replays the load flat out, with vacuums as they would have come. If that cannot be through in time, the middle
 * of it is written in bulk, and the end is replayed on the grown tables.
 */
public final class Ager {
    private static final Logger LOG = LoggerFactory.getLogger(Ager.class);

    /** The share of its time after which the replay takes stock. In the first, fresh tables settle, and the next two are measured. */
    private static final double STRETCH = 0.2;
    /** It goes on for as long as it looks to be through by this share. */
    private static final double THROUGH_BY = 1.19;
    /** The share that is planned for its end, on the grown tables, and how many times as long that may take. */
    private static final double END = 0.3;

    private static final double END_OVERRUN = 2;
    private static final long MIN_TRANSACTIONS_A_NAP = 50;
    private static final double NEGLIGIBLE = 0.01;
    private static final int MAX_TABLES = 100;
    /** Copies show their size better than a short replay does, so the disk is checked again here, and at each doubling. */
    private static final long FIRST_CHECK_BYTES = 64 << 20;

    private static final String REPLAY = "Ageing: replaying the load";
    private static final String BULK = "Ageing: writing in bulk";
    private static final String ROOM = "Ageing: making room for updates";
    private static final double ALMOST_DONE = 0.99;

    /**
     * Where data is aged.
     *
     * @param schema that of the tables; empty for all
     * @param ours the OIDs of the tables that pgsoak created. No others get a row but from the load
     * @param requireRoom throws if the disk cannot take so many more bytes
     */
    public record Place(
            Database database,
            String schema,
            Set<Long> ours,
            double napSeconds,
            DoubleConsumer requireRoom,
            ObjDoubleConsumer<String> progress) {}

    private final AgePlan plan;
    private final Place place;
    private final Handle handle;
    private final long dataSeed;
    private final PacedVacuum vacuum;
    private final Shortfalls shortfalls = new Shortfalls();
    private final List<Aged.Table> tables = new ArrayList<>();
    private long replayed;
    private long inBulk;
    private long replayEnds;

    public Ager(AgePlan plan, Place place, Handle handle, long dataSeed) {
        this.dataSeed = dataSeed;
        this.plan = plan;
        this.place = place;
        this.handle = handle;
        vacuum =
                new PacedVacuum(handle, place.schema, Math.max(place.napSeconds, MIN_TRANSACTIONS_A_NAP / plan.rate()));
    }

    public Aged age() throws InterruptedException {
        long began = System.nanoTime();
        handle.execute("SET synchronous_commit = off");
        handle.execute("SET jit = off");
        long bytesBefore = databaseBytes();
        Census start = census(Set.of());
        Optional<Mix> mix = plan.rules().replay(dataSeed, plan.clients());
        double xids = 1;
        double multixacts = 0;
        if (mix.isPresent()) {
            try (Replayer replayer = new Replayer(mix.get(), plan.clients(), Long.reverse(~dataSeed))) {
                replayer.connect(place.database);
                Census measured = replay(replayer, start);
                xids = (double) (measured.nextXid() - start.nextXid()) / (double) Math.max(1, measured.transactions());
                multixacts = (double) measured.multixactsSince(start) / (double) Math.max(1, measured.transactions());
            } catch (SQLException e) {
                throw Failures.explain("Cannot replay the load", e);
            }
        } else {
            writeInBulk(plan.rules().writer().orElseThrow(), plan.transactions());
            noteTables(start, Map.of(), Map.of());
        }
        Census end = census(Set.of());
        noteLimits(start, end);
        double all = (double) plan.transactions();
        long moreXids = Math.max(0, Math.round(xids * all) - (end.nextXid() - start.nextXid()));
        long moreMultixacts = Math.max(0, Math.round(multixacts * all) - end.multixactsSince(start));
        return new Aged(
                plan.age().toSeconds(),
                plan.rate(),
                replayed,
                inBulk,
                Math.rint((double) (System.nanoTime() - began) / 1e8) / 10,
                bytesBefore,
                databaseBytes(),
                tables,
                inBulk == 0
                        ? new Aged.Ids(0, 0, "replay", "The replay used as many as the load would have.")
                        : new Aged.Ids(moreXids, moreMultixacts, null, ""),
                shortfalls.list(),
                Aged.NEVER_AGED);
    }

    /** Returns the last census before anything was written in bulk. */
    private Census replay(Replayer replayer, Census start) throws SQLException, InterruptedException {
        long all = plan.transactions();
        beginReplay(1);
        replayUntil(replayer, all, STRETCH);
        Set<TableRef> counted =
                replayed < all && plan.rules().writer().isEmpty() ? written(census(Set.of()), start) : Set.of();
        Census first = census(counted);
        replayUntil(replayer, all, STRETCH);
        Census middle = census(counted);
        double used = 2 * STRETCH;
        double pace;
        do {
            long before = replayed;
            replayUntil(replayer, all, STRETCH);
            used += STRETCH;
            pace = (double) (replayed - before) / STRETCH;
        } while (replayed < all && (double) (all - replayed) <= pace * (THROUGH_BY - used));
        Census measured = census(counted);
        if ((double) (all - replayed) > NEGLIGIBLE * (double) all) {
            double end = Math.max(0, Math.min(END, THROUGH_BY - used - STRETCH));
            long between = all - replayed - Math.round(pace * end);
            place.progress.accept(REPLAY, 1);
            grow(new MeasuredGrowth(first, middle, measured, between), between, start);
            beginReplay(end);
            long failedBefore = replayer.failed();
            replayUntil(replayer, all - inBulk, end * END_OVERRUN);
            if (failedBefore == 0 && replayer.failed() > 0) {
                shortfalls.addForAll(
                        "Transactions began to fail on the grown tables. The rows that were written in bulk may be the cause, and not the load.",
                        replayer.firstError());
            }
        } else {
            replayUntil(replayer, all, STRETCH);
        }
        place.progress.accept(REPLAY, 1);
        if ((double) replayer.failed() > NEGLIGIBLE * (double) replayed) {
            shortfalls.addForAll(
                    Format.number((double) replayer.failed()) + " of the replayed transactions failed.",
                    replayer.firstError());
        }
        return measured;
    }

    private void beginReplay(double shareOfTime) {
        replayEnds = System.nanoTime()
                + (long) (shareOfTime * (double) plan.replayTime().toNanos());
        place.progress.accept(REPLAY, 0);
    }

    private void replayUntil(Replayer replayer, long transactions, double shareOfTime)
            throws SQLException, InterruptedException {
        long deadline = System.nanoTime()
                + (long) (shareOfTime * (double) plan.replayTime().toNanos());
        while (replayed < transactions && System.nanoTime() - deadline < 0) {
            replayer.run(
                    Math.min(transactions - replayed, (long) Math.ceil(vacuum.secondsToRound() * plan.rate())),
                    deadline);
            if (replayer.failed() >= Math.max(MIN_TRANSACTIONS_A_NAP, replayer.done())) {
                throw SoakException.unable(
                        "The data cannot be aged, since every transaction fails: " + replayer.firstError() + ".",
                        "Mend the workload, which a run without workload.age shows in more detail.");
            }
            replayer.flushCounters(vacuum.flushStatement());
            vacuum.advance((double) (replayer.done() - replayed) / plan.rate());
            replayed = replayer.done();
            double time = 1
                    - (double) (replayEnds - System.nanoTime())
                            / (double) plan.replayTime().toNanos();
            place.progress.accept(
                    REPLAY,
                    Math.min(ALMOST_DONE, Math.max(time, (double) replayed / (double) (plan.transactions() - inBulk))));
        }
    }

    private void grow(MeasuredGrowth growth, long transactions, Census start) {
        AgeRules.BulkWriter writer = plan.rules().writer().orElseGet(() -> {
            LOG.info("The replay shows that the rest of the ageing adds about {}.", Format.bytes(growth.bytesToCome()));
            place.requireRoom.accept(growth.bytesToCome());
            Map<TableRef, Long> wanted = new LinkedHashMap<>();
            growth.growing().forEach((table, rows) -> {
                if (!isOurs(table)) {
                    shortfalls.add(table, "It grows, but pgsoak did not create it, so it got only the replay's rows.");
                } else if (plan.rules().purgesByClock(table.name())) {
                    shortfalls.add(table, "It is purged by the clock, so it got only the replay's rows.");
                } else if (plan.rules().deletesFrom(table.name())
                        && growth.last()
                                        .since(start)
                                        .getOrDefault(table, Census.Counts.NONE)
                                        .deletes()
                                == 0) {
                    shortfalls.add(
                            table,
                            "A script deletes from it, but had found nothing to delete yet. How far it grows is not known, so it got only the replay's rows.");
                } else {
                    wanted.put(table, rows);
                }
            });
            return new RowCopier(growth, wanted, shortfalls);
        });
        writeInBulk(writer, transactions);
        Census grown = census(Set.of());
        Map<TableRef, Census.Counts> written = grown.since(growth.last());
        growth.findDoubts((table, doubt) -> {
            if (written.getOrDefault(table, Census.Counts.NONE).isUntouched()) {
                shortfalls.add(table, doubt);
            }
        });
        place.progress.accept(ROOM, 0);
        Map<TableRef, Long> rewritten = new WorkingRoom(handle, vacuum, growth, place.napSeconds)
                .giveAll(start, grown, this::isOurs, shortfalls);
        place.progress.accept(ROOM, 1);
        noteTables(growth.last(), rewritten, writer instanceof RowCopier copier ? copier.added() : Map.of());
    }

    private void writeInBulk(AgeRules.BulkWriter writer, long transactions) {
        place.progress.accept(BULK, 0);
        long bytesBefore = databaseBytes();
        writer.write(new AgeRules.Bulk() {
            private long checkedAt = FIRST_CHECK_BYTES;

            @Override
            public Handle handle() {
                return handle;
            }

            @Override
            public long transactions() {
                return transactions;
            }

            @Override
            public double rate() {
                return plan.rate();
            }

            @Override
            public int clients() {
                return plan.clients();
            }

            @Override
            public long dataSeed() {
                return dataSeed;
            }

            @Override
            public void advance(double done, double moreTransactions) {
                vacuum.advance(moreTransactions / plan.rate());
                long added = plan.rules().writer().isEmpty() ? databaseBytes() - bytesBefore : 0;
                if (added >= checkedAt) {
                    place.requireRoom.accept((double) added * (1 - done) / done);
                    checkedAt = 2 * added;
                }
                place.progress.accept(BULK, Math.min(ALMOST_DONE, done));
            }
        });
        inBulk = transactions;
        place.progress.accept(BULK, 1);
    }

    /** Takes the rows that tables are known to have got. The counters include those of a statement that failed. */
    private void noteTables(Census before, Map<TableRef, Long> rewritten, Map<TableRef, Long> added) {
        census(Set.of()).since(before).entrySet().stream()
                .map(change -> new Aged.Table(
                        change.getKey().label(),
                        added.getOrDefault(
                                change.getKey(),
                                Math.max(
                                        0,
                                        change.getValue().inserts()
                                                - change.getValue().deletes())),
                        rewritten.getOrDefault(change.getKey(), 0L)))
                .filter(table -> table.addedRows() + table.rewrittenRows() > 0)
                .sorted(Comparator.comparingLong(table -> -table.addedRows() - table.rewrittenRows()))
                .limit(MAX_TABLES)
                .forEach(tables::add);
    }

    private void noteLimits(Census start, Census end) {
        long missing = plan.transactions() - replayed - inBulk;
        if ((double) missing > NEGLIGIBLE * (double) plan.transactions()) {
            shortfalls.addForAll(
                    "The replay ran out of time with " + Format.count(missing, "transaction")
                            + " to go. Raise workload.ageReplay.",
                    null);
        }
        if (vacuum.isThrottled()) {
            shortfalls.addForAll(
                    "Autovacuum's cost limit cannot keep up with this load. Vacuums were put off by a guess at their cost, so the bloat is only rough.",
                    null);
        }
        plan.shortfalls().forEach(text -> shortfalls.addForAll(text, null));
        for (Census.Leaf leaf : end.leaves().values()) {
            if (!leaf.mayVacuum()
                    && leaf.counts().dead() > start.of(leaf.table()).dead()) {
                shortfalls.add(leaf.table(), "This role cannot vacuum it, so it has more bloat than it would.");
            }
        }
    }

    private Set<TableRef> written(Census now, Census start) {
        Map<TableRef, Census.Counts> changes = now.since(start);
        changes.entrySet().removeIf(change -> change.getValue().inserts() == 0 || !isOurs(change.getKey()));
        return changes.keySet();
    }

    private boolean isOurs(TableRef table) {
        return place.ours.contains(table.oid());
    }

    private Census census(Set<TableRef> counted) {
        vacuum.flushCounters();
        return Census.take(handle, place.schema, replayed, counted::contains);
    }

    private long databaseBytes() {
        return Sql.number(handle, "SELECT pg_database_size(current_database())");
    }
}
