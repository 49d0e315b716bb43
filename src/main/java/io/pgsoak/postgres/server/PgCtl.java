package io.pgsoak.postgres.server;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.OsUser;
import io.pgsoak.os.PrivateFiles;
import io.pgsoak.os.Program;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Starts and stops a cluster's server with {@code pg_ctl}, and says why it does not run.
 *
 * @param launcher what goes before the command that starts it
 */
record PgCtl(ClusterFiles cluster, Installation installation, OsUser account, List<String> launcher) {
    /** Long enough for crash recovery of a full WAL. */
    static final Duration START = Duration.ofMinutes(30);

    private static final Duration FAST_STOP = Duration.ofSeconds(60);
    private static final Duration IMMEDIATE_STOP = Duration.ofSeconds(15);

    /** Two WAL files. */
    private static final long MIN_FREE_BYTES = 32 << 20;

    /** Starts it with the settings and the port that it last had. */
    void start() throws IOException, InterruptedException {
        cluster.removeMisleadingLock();
        account.own(PrivateFiles.write(cluster.startupLog(), ""));
        // pg_ctl gives the server a session of its own, so that Ctrl-C reaches pgsoak alone and the run can end in
        // order.
        Program.Result started =
                control(START, "start", "--log=" + cluster.startupLog().getFileName());
        if (!started.succeeded() && cluster.data().toFile().getUsableSpace() < MIN_FREE_BYTES) {
            throw trouble().orElseThrow();
        }
        if (!started.succeeded()) {
            throw SoakException.notNow(
                    "The private server does not start: " + Program.summaryText(startupMessages() + started.output())
                            + ".",
                    "Its logs are " + cluster.startupLog() + " and in " + cluster.logDirectory() + ".");
        }
    }

    /** Whether it stopped, in good order if that was possible. */
    boolean stop() throws InterruptedException {
        return control(FAST_STOP, "stop", "--mode=fast").succeeded()
                || control(IMMEDIATE_STOP, "stop", "--mode=immediate").succeeded();
    }

    /** Sets aside the day's log if it has grown past a size, in place of what was set aside on that weekday before. */
    void rotateLog(long maxBytes) throws IOException, InterruptedException {
        if (!Files.isDirectory(cluster.logDirectory())) {
            return;
        }
        try (DirectoryStream<Path> logs = Files.newDirectoryStream(cluster.logDirectory(), "postgresql-???.log")) {
            for (Path log : logs) {
                if (Files.size(log) > maxBytes) {
                    Files.move(
                            log, log.resolveSibling(log.getFileName() + ".old"), StandardCopyOption.REPLACE_EXISTING);
                    control(IMMEDIATE_STOP, "logrotate", "--silent");
                }
            }
        }
    }

    /** What is wrong with the server itself, if its disk is full or it has died. */
    Optional<SoakException> trouble() {
        if (cluster.data().toFile().getUsableSpace() < MIN_FREE_BYTES) {
            return Optional.of(SoakException.notNow(
                    "The disk of the private server in " + cluster.home() + " is full.",
                    "Free some space, or delete that directory and use a --data-dir with more room."));
        }
        return PrivateServer.running(cluster.home()).isPresent() ? Optional.empty() : Optional.of(stopped());
    }

    SoakException stopped() {
        return SoakException.notNow(
                "The private server has stopped.", "Its log in " + cluster.logDirectory() + " may say why.");
    }

    /** What the server said before it had a log of its own, and the last that it said there. */
    private String startupMessages() throws IOException {
        StringBuilder messages = new StringBuilder(Program.tail(cluster.startupLog()));
        Path logs = cluster.logDirectory();
        if (messages.indexOf("redirecting log output") >= 0 && Files.isDirectory(logs)) {
            try (Stream<Path> files = Files.list(logs)) {
                Optional<Path> newest =
                        files.max(Comparator.comparingLong(file -> file.toFile().lastModified()));
                String log = newest.isPresent() ? Program.tail(newest.get()) : "";
                messages.append(log.substring(Math.max(0, log.lastIndexOf("starting PostgreSQL"))));
            }
        }
        return messages.toString();
    }

    private Program.Result control(Duration timeout, String action, String option) throws InterruptedException {
        // pg_ctl passes its paths through a shell, so it works in the cluster's home and gets no path that is not
        // plain.
        String whole = cluster.data().toString();
        String data = Format.shellWord(whole).equals(whole)
                ? whole
                : cluster.data().getFileName().toString();
        return account.run(
                action.equals("start") ? launcher : List.of(),
                timeout.plusSeconds(5),
                "sh",
                "-c",
                "cd \"$0\" && exec \"$@\"",
                cluster.home().toString(),
                installation.program("pg_ctl"),
                action,
                option,
                "--pgdata=" + data,
                "--wait",
                "--timeout=" + timeout.toSeconds());
    }
}
