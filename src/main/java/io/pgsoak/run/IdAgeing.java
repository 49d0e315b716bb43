package io.pgsoak.run;

import io.pgsoak.config.Config;
import io.pgsoak.load.Dataset;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.Aged;
import io.pgsoak.model.Format;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.Sql;
import io.pgsoak.postgres.server.PrivateServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;

/**
 * Uses up the transaction and multixact ids that the load would have, but no more than bring the largest table to just short of
 * its anti-wraparound vacuum. The run's own load then takes it there.
 */
record IdAgeing(Config config, Target target, Dataset.Progress progress) {
    /** No database gets older than this, which is short of vacuum's failsafe and far from where the server refuses writes. */
    private static final long SAFE_AGE = 1_500_000_000;
    /** The ids of so much of the run's load are left. */
    private static final double MAX_LEAD_SECONDS = 10;

    /** Beginning the run takes a few as well. */
    private static final long IDS_TO_BEGIN = 20;

    private static final String BURNING = "Ageing: using up ids";
    private static final long BURNT_A_STATEMENT = 100_000;
    /** Later versions have another layout of multixacts. */
    private static final int LAST_WITH_SHORT_OFFSETS = 18;

    /** A row of {@code id_room.sql}. */
    private record Room(long xids, long multixacts, long oldestXid, long oldestMultixact, boolean held) {}

    Aged.Ids age(Aged aged) throws InterruptedException {
        Aged.Ids owed = aged.ids();
        Optional<PrivateServer> server = target.privateServer();
        String would =
                "The load would have used " + Format.number((double) owed.transactionIds()) + " more transaction ids";
        if (owed.transactionIds() + owed.multixactIds() == 0) {
            return moved(owed, "replay", "The load uses no more ids than the ageing did.");
        }
        if (server.isEmpty() && !config.ageing().ageBurnsIds()) {
            return left(
                    owed,
                    would
                            + ". Using them up ages every database on the server, so that is done only with workload.ageBurnsIds: true.");
        }
        Room room = target.database()
                .ask(
                        "set-up",
                        "Cannot read the age of the server's ids",
                        handle -> handle.createQuery(Sql.file(IdAgeing.class, "id_room.sql"))
                                .map((row, context) -> new Room(
                                        row.getLong(1),
                                        row.getLong(2),
                                        row.getLong(3),
                                        row.getLong(4),
                                        row.getBoolean(5)))
                                .one());
        if (server.isPresent() && room.held) {
            return left(
                    owed, would + ". None can be skipped while there is a prepared transaction, a slot or a standby.");
        }
        double lead = leadSeconds() / (double) aged.seconds();
        long xids = allowed(owed.transactionIds(), lead, room.xids, room.oldestXid);
        long multixacts = server.filter(own -> own.installation().major() <= LAST_WITH_SHORT_OFFSETS)
                        .isPresent()
                ? allowed(owed.multixactIds(), lead, room.multixacts, room.oldestMultixact)
                : 0;
        if (server.isEmpty()) {
            burn(xids);
        } else if (xids + multixacts > 0) {
            server.get().skipIds(xids, multixacts);
        }
        boolean freezes =
                owed.transactionIds() >= room.xids || (multixacts > 0 && owed.multixactIds() >= room.multixacts);
        boolean capped = owed.transactionIds() >= room.xids && room.oldestXid + room.xids > SAFE_AGE;
        return moved(
                owed,
                server.isPresent() ? "pg_resetwal" : "burning",
                would + ". " + Format.number((double) xids)
                        + (server.isPresent() ? " were skipped with pg_resetwal" : " were used up")
                        + (owed.multixactIds() == 0
                                ? ""
                                : ", and " + Format.number((double) multixacts) + " of its "
                                        + Format.count(owed.multixactIds(), "multixact id"))
                        + (capped
                                ? ". More would not be safe, so no anti-wraparound vacuum is due."
                                : freezes
                                        ? ". The anti-wraparound vacuums are due as the run begins"
                                                + (server.isPresent()
                                                        ? ", with all rows still to freeze."
                                                        : ", unless autovacuum has frozen a table meanwhile.")
                                        : ". No anti-wraparound vacuum is due by that age."));
    }

    private double leadSeconds() {
        Duration run = config.load().duration();
        return run == null ? MAX_LEAD_SECONDS : Math.min(MAX_LEAD_SECONDS, (double) run.toSeconds() / 10);
    }

    private static long allowed(long owed, double leadShare, long untilFreeze, long oldest) {
        long lead = IDS_TO_BEGIN + Math.round((double) owed * leadShare);
        return Math.max(0, Math.min(owed, Math.min(untilFreeze - lead, SAFE_AGE - oldest)));
    }

    private void burn(long xids) throws InterruptedException {
        try (Connection connection = target.database().connect("ageing")) {
            Workload.Work.of("SET synchronous_commit = off; SET statement_timeout = 0")
                    .run(connection);
            progress.show(BURNING, 0);
            for (long done = 0; done < xids; done += BURNT_A_STATEMENT) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                long more = Math.min(BURNT_A_STATEMENT, xids - done);
                Workload.Work.of("DO $$ BEGIN FOR i IN 1.." + more
                                + " LOOP PERFORM txid_current(); COMMIT; END LOOP; END $$")
                        .run(connection);
                progress.show(BURNING, (double) (done + more) / (double) xids);
            }
        } catch (SQLException e) {
            throw Failures.explain("Cannot use up transaction ids", e);
        }
    }

    private static Aged.Ids moved(Aged.Ids owed, String method, String text) {
        return new Aged.Ids(owed.transactionIds(), owed.multixactIds(), method, text);
    }

    private static Aged.Ids left(Aged.Ids owed, String why) {
        return new Aged.Ids(owed.transactionIds(), owed.multixactIds(), null, "Ids were not aged. " + why);
    }
}
