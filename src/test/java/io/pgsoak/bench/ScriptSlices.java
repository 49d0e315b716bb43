package io.pgsoak.bench;

import com.google.common.collect.Maps;
import io.pgsoak.bench.tools.Pgbench;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.model.Format;
import io.pgsoak.testing.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/**
 * pgsoak and pgbench on the same script, in paired slices. Both are connected, each to a copy of the data, and all the time one
 * is stopped. So whatever else happens to the machine happens to both.
 *
 * <p>An open transaction that has written keeps the other's rows from being pruned, even in another database. So a tool's clients
 * are first made to wait for a lock, between their transactions or at the first statement of the next.
 */
record ScriptSlices(Rig rig) {
    /** After half a second without their ticker, pgsoak's clients would wait for it. */
    private static final int SLICE_MILLIS = 250;

    private static final int MANY = 1000;

    private static final class Contender implements AutoCloseable {
        final TestDatabase database;
        final Job job;
        final Handle gate;
        final boolean writes;
        double seconds;

        /** Stops one that is running. */
        Contender(TestDatabase database, Job job, boolean writes) throws InterruptedException {
            this.database = database;
            this.job = job;
            this.writes = writes;
            gate = database.jdbi().open();
            // Its copy has been worn down by another number of transactions than the other's.
            if (writes) {
                gate.execute("TRUNCATE pgbench_history");
                gate.execute("VACUUM FULL ANALYZE pgbench_accounts, pgbench_branches, pgbench_tellers");
            }
            stop();
        }

        void slice() throws InterruptedException {
            job.signal("CONT");
            long began = System.nanoTime();
            if (writes) {
                gate.execute("COMMIT");
            }
            Thread.sleep(SLICE_MILLIS);
            seconds += (double) (stop() - began) / 1e9;
        }

        /** Returns when the load ended. */
        private long stop() throws InterruptedException {
            if (!writes) {
                job.signal("STOP");
                return System.nanoTime();
            }
            gate.execute("BEGIN");
            gate.execute("LOCK pgbench_accounts IN SHARE MODE");
            long ended = System.nanoTime();
            job.signal("STOP");
            return ended;
        }

        @Override
        public void close() {
            gate.close();
        }
    }

    /** Takes the CPU time of each client's backend, which stands for how much that client got done. */
    private record Totals(double seconds, long commits, double driverSeconds, Map<Path, Double> backends) {
        double[] since(Totals before) {
            double done = (double) (commits - before.commits);
            double[] each = before.backends.keySet().stream()
                    .mapToDouble(backend -> backends.get(backend) - before.backends.get(backend))
                    .toArray();
            return new double[] {
                done / (seconds - before.seconds),
                1e6 * (driverSeconds - before.driverSeconds) / done,
                1e6 * Arrays.stream(each).sum() / done,
                Stats.min(each) / Stats.median(each)
            };
        }
    }

    void fewClients() throws Exception {
        race("select-only");
        race("tpcb-like");
    }

    void manyClients() throws Exception {
        try (Rig large = rig.forClients(2 * MANY)) {
            new ScriptSlices(large).race("select-only", MANY);
        }
    }

    private void race(String script) throws Exception {
        race(script, rig.shape().clients());
    }

    private void race(String script, int clients) throws Exception {
        TestDatabase ours = rig.empty();
        rig.pgsoak(ours, "load", "--workload=pgbench", "--set=target.schema=public")
                .await();
        // Or a vacuum would come to one copy before the other.
        for (String table : List.of("accounts", "branches", "history", "tellers")) {
            ours.execute("ALTER TABLE pgbench_" + table + " SET (autovacuum_enabled = off)");
        }
        TestDatabase theirs = rig.copy(ours);
        // A scan of the small tables costs as much as they happen to have bloated.
        for (TestDatabase database : List.of(ours, theirs)) {
            database.execute("ALTER DATABASE " + database.address().database() + " SET enable_seqscan = off");
        }
        try (Job own = rig.pgsoak(
                ours,
                "run",
                "--workload=pgbench",
                "--set=target.schema=public",
                "--set=workload.script=" + script,
                "--set=target.diskCapacity=unlimited",
                "--clients=" + clients,
                "--duration=forever")) {
            own.awaitLoad();
            // The optimising compiler takes about this long on a machine that is busy.
            Thread.sleep(3000L * rig.shape().warmUp());
            boolean writes = !script.equals("select-only");
            try (Contender first = new Contender(ours, own, writes);
                    Job real = rig.start(
                            theirs,
                            Pgbench.command(rig, clients, "--time=86400", "--builtin=" + script)
                                    .toArray())) {
                real.until(() -> commits(theirs) > 100L * clients);
                try (Contender second = new Contender(theirs, real, writes)) {
                    measure(script + ", " + Format.count(clients, "client"), List.of(first, second));
                }
            }
        }
        rig.drop(ours);
        rig.drop(theirs);
    }

    private void measure(String title, List<Contender> both) throws Exception {
        alternate(both, 2);
        List<List<Totals>> totals = new ArrayList<>(List.of(totals(both)));
        for (int round = 0; round < rig.shape().rounds(); round++) {
            alternate(both, rig.shape().seconds());
            totals.add(totals(both));
        }
        new Rounds(title, "Transactions a second", "Driver µs a transaction", "Server µs", "Slowest client ÷ median")
                .add(
                        "pgsoak",
                        round -> totals.get(round + 1)
                                .get(0)
                                .since(totals.get(round).get(0)))
                .add(
                        "pgbench",
                        round -> totals.get(round + 1)
                                .get(1)
                                .since(totals.get(round).get(1)))
                .print(rig.shape().rounds());
    }

    /** Gives each so many seconds. */
    private static void alternate(List<Contender> both, int seconds) throws Exception {
        for (int pair = 0; pair < seconds * 1000 / SLICE_MILLIS; pair++) {
            for (Contender contender : both) {
                contender.job.requireAlive();
                contender.slice();
            }
        }
    }

    private List<Totals> totals(List<Contender> both) {
        return both.stream()
                .map(contender -> new Totals(
                        contender.seconds,
                        commits(contender.database),
                        contender.job.cpuSeconds(),
                        Maps.toMap(backends(contender.database), backend -> Footprint.cpuSeconds(List.of(backend)))))
                .toList();
    }

    private long commits(TestDatabase database) {
        return rig.admin()
                .number("SELECT xact_commit FROM pg_stat_database WHERE datname = '"
                        + database.address().database() + "'");
    }

    private List<Path> backends(TestDatabase database) {
        return rig.admin()
                .jdbi()
                .withHandle(handle -> handle.select(
                                "SELECT pid FROM pg_stat_activity WHERE datname = ? AND application_name IN ('pgsoak load', 'pgbench')",
                                database.address().database())
                        .map((row, context) -> Path.of("/proc", row.getString(1)))
                        .list());
    }
}
