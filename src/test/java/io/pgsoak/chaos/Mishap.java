package io.pgsoak.chaos;

import io.pgsoak.server.Signals;
import io.pgsoak.testing.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A fault, and the mark that it must leave on the timeline. */
enum Mishap {
    KILL_PGSOAK("daemon_down") {
        @Override
        Undo strike(Rig rig, Random random) throws Exception {
            rig.kill();
            return rig::revive;
        }
    },
    FREEZE_PGSOAK("daemon_paused") {
        @Override
        Undo strike(Rig rig, Random random) throws Exception {
            rig.daemon().signal("STOP");
            return () -> rig.daemon().signal("CONT");
        }
    },
    KILL_BACKEND(Mishap.OUTAGE) {
        @Override
        Undo strike(Rig rig, Random random) throws Exception {
            long pid = rig.database()
                    .number(
                            "SELECT pid FROM pg_stat_activity WHERE application_name = 'pgsoak load' ORDER BY pid LIMIT 1 OFFSET "
                                    + random.nextInt(4));
            ProcessHandle.of(pid).orElseThrow().destroyForcibly();
            return () -> {};
        }
    },
    KILL_POSTMASTER(Mishap.OUTAGE) {
        @Override
        Undo strike(Rig rig, Random random) throws Exception {
            rig.postmaster().destroyForcibly();
            return () -> {};
        }
    },
    FREEZE_SERVER(Mishap.OUTAGE) {
        @Override
        Undo strike(Rig rig, Random random) throws Exception {
            ProcessHandle postmaster = rig.postmaster();
            Signals.send("STOP", List.of(postmaster));
            List<ProcessHandle> all =
                    Stream.concat(Stream.of(postmaster), postmaster.children()).toList();
            Signals.send("STOP", all);
            return () -> Signals.send("CONT", all);
        }
    },
    DROP_PACKETS(Mishap.OUTAGE) {
        @Override
        Undo strike(Rig rig, Random random) throws Exception {
            rig.shell("tc", "qdisc", "add", "dev", "lo", "root", "pfifo", "limit", "0");
            return () -> rig.shell("tc", "qdisc", "del", "dev", "lo", "root");
        }
    },
    FILL_TARGET_DISK("disk_full") {
        @Override
        Undo strike(Rig rig, Random random) throws Exception {
            int before = count(rig, "The load is paused");
            Path ballast = rig.fill(rig.targetDisk());
            Await.until("the guard acts", () -> count(rig, "The load is paused") > before);
            return () -> Files.delete(ballast);
        }
    },
    FILL_OWN_DISK("history") {
        @Override
        Undo strike(Rig rig, Random random) throws Exception {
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

    /** Ends a fault. */
    interface Undo {
        void run() throws Exception;
    }

    /** {@link #OUTAGE}, or the subject of an event. */
    final String mark;

    Mishap(String mark) {
        this.mark = mark;
    }

    abstract Undo strike(Rig rig, Random random) throws Exception;

    /** Whether pgsoak may be killed on top of it. What it holds only in memory would be lost, as is documented. */
    boolean mayCoincide() {
        return mark.equals(OUTAGE) || this == FILL_TARGET_DISK;
    }

    boolean lasts() {
        return this != KILL_BACKEND && this != KILL_POSTMASTER;
    }

    private static int count(Rig rig, String text) throws IOException {
        return rig.daemon().err().split(text, -1).length;
    }
}
