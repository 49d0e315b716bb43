package io.pgsoak.chaos;

import io.pgsoak.os.Signals;
import io.pgsoak.testing.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A fault, and the mark that it must leave on the timeline. */
enum ChaosFault {
    KILL_PGSOAK("daemon_down") {
        @Override
        Undo inject(Rig rig, Random random) throws Exception {
            rig.kill();
            return rig::revive;
        }
    },
    FREEZE_PGSOAK("daemon_paused") {
        @Override
        Undo inject(Rig rig, Random random) throws Exception {
            rig.daemon().signal("STOP");
            return () -> rig.daemon().signal("CONT");
        }
    },
    KILL_BACKEND(ChaosFault.OUTAGE) {
        @Override
        Undo inject(Rig rig, Random random) throws Exception {
            long pid = rig.database()
                    .number(
                            "SELECT pid FROM pg_stat_activity WHERE application_name = 'pgsoak load' ORDER BY pid LIMIT 1 OFFSET "
                                    + random.nextInt(4));
            ProcessHandle.of(pid).orElseThrow().destroyForcibly();
            return () -> {};
        }
    },
    KILL_POSTMASTER(ChaosFault.OUTAGE) {
        @Override
        Undo inject(Rig rig, Random random) throws Exception {
            rig.postmaster().destroyForcibly();
            return () -> {};
        }
    },
    FREEZE_SERVER(ChaosFault.OUTAGE) {
        @Override
        Undo inject(Rig rig, Random random) throws Exception {
            ProcessHandle postmaster = rig.postmaster();
            Signals.send("STOP", List.of(postmaster));
            List<ProcessHandle> all =
                    Stream.concat(Stream.of(postmaster), postmaster.children()).toList();
            Signals.send("STOP", all);
            return () -> Signals.send("CONT", all);
        }
    },
    DROP_PACKETS(ChaosFault.OUTAGE) {
        @Override
        Undo inject(Rig rig, Random random) throws Exception {
            rig.shell("tc", "qdisc", "add", "dev", "lo", "root", "pfifo", "limit", "0");
            return () -> rig.shell("tc", "qdisc", "del", "dev", "lo", "root");
        }
    },
    BLACK_HOLE(ChaosFault.OUTAGE) {
        @Override
        Undo inject(Rig rig, Random random) throws Exception {
            Undo hole = rig.blackHole();
            return () -> {
                Await.until(
                        "the lost clients are given up",
                        () -> rig.database()
                                        .number(
                                                "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'pgsoak load' AND state_change < now() - interval '3 s'")
                                == 0);
                rig.awaitWell();
                hole.run();
            };
        }
    },
    OUTAGE_ACROSS_UNDO(ChaosFault.OUTAGE) {
        @Override
        Undo inject(Rig rig, Random random) throws Exception {
            Await.until("the change is undone", () -> !rig.isChanged());
            Await.until("the change is made", rig::isChanged);
            int before = count(rig, "is not undone yet");
            // After an orderly shutdown the server stays down for longer than the change is to last.
            Signals.send("INT", List.of(rig.postmaster()));
            Await.until("the undo fails", () -> count(rig, "is not undone yet") > before);
            return () -> {
                rig.awaitWell();
                Await.until("the change is undone", () -> !rig.isChanged());
            };
        }
    },
    STEP_CLOCK("ahead") {
        @Override
        Undo inject(Rig rig, Random random) throws Exception {
            rig.setClock(random.nextBoolean() ? "+400d" : "+1d");
            return () -> {
                rig.setClock("+0");
                Thread.sleep(2000);
            };
        }
    },
    CHURN_TABLES("") {
        @Override
        Undo inject(Rig rig, Random random) throws Exception {
            for (int round = 0; round < 6; round++) {
                String tables = "FOR i IN 1..CHURNED LOOP EXECUTE format('%s', 'churn_" + random.nextInt(1 << 30)
                        + "_' || i); END LOOP";
                tables = "DO $$ BEGIN " + tables.replace("CHURNED", Integer.toString(CHURNED_AT_ONCE)) + "; END $$";
                rig.database().execute(tables.formatted("CREATE TABLE pgsoak.%I AS SELECT generate_series(1, 100) n"));
                Thread.sleep(1200);
                rig.database().execute(tables.formatted("DROP TABLE pgsoak.%I"));
            }
            return () -> {};
        }
    },
    FILL_TARGET_DISK("disk_full") {
        @Override
        Undo inject(Rig rig, Random random) throws Exception {
            int before = count(rig, "The load is paused");
            Path ballast = rig.fill(rig.targetDisk());
            Await.until("the guard acts", () -> count(rig, "The load is paused") > before);
            return () -> Files.delete(ballast);
        }
    },
    FILL_OWN_DISK("history") {
        @Override
        Undo inject(Rig rig, Random random) throws Exception {
            Path ballast = rig.fill(rig.ownDisk());
            // SQLite has some room of its own left.
            Await.until("pgsoak says so", () -> rig.daemon().get("/health").statusCode() != 200);
            return () -> {
                Files.delete(ballast);
                Await.until(
                        "it is written again", () -> rig.daemon().get("/health").statusCode() == 200);
            };
        }
    };

    static final String OUTAGE = "outage";
    static final int CHURNED_AT_ONCE = 50;

    /** Ends a fault. */
    interface Undo {
        void run() throws Exception;
    }

    /** {@link #OUTAGE}, or the subject of an event; empty if it leaves none. */
    final String mark;

    ChaosFault(String mark) {
        this.mark = mark;
    }

    abstract Undo inject(Rig rig, Random random) throws Exception;

    /** Whether pgsoak may be killed on top of it. What it holds only in memory would be lost, as is documented. */
    boolean mayCoincide() {
        return (mark.equals(OUTAGE) && this != OUTAGE_ACROSS_UNDO) || this == FILL_TARGET_DISK;
    }

    boolean lasts() {
        return this != KILL_BACKEND && this != KILL_POSTMASTER && this != CHURN_TABLES && this != OUTAGE_ACROSS_UNDO;
    }

    private static int count(Rig rig, String text) throws IOException {
        return rig.daemon().err().split(text, -1).length;
    }
}
