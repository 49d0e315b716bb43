package io.pgsoak.experiment;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Joiner;
import io.pgsoak.diagnosis.stats.StackCounts;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.Program;
import io.pgsoak.os.Threads;
import io.pgsoak.postgres.Database;
import io.pgsoak.sample.host.LocalServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** One recording of a local server's processes by Linux's {@code perf}. */
final class Perf {
    /** A sample holds this much of the stack, which is enough for a statement inside a function. */
    private static final String DWARF_BYTES = ",16384";

    private static final int MAX_SAMPLES = 10_000;
    private static final int MAX_HERTZ = 99;

    /** Each takes a file for each processor. Those that the server starts later are followed all the same. */
    private static final int MAX_PROCESSES = 400;

    private static final int MAX_ATTEMPTS = 10;

    private static final Duration TIMEOUT = Duration.ofMinutes(10);
    private static final String HINT =
            "Profiles need perf on PATH, and root or the server's own user with kernel.perf_event_paranoid at 2 or less.";

    private final Path data;
    private final FutureTask<Program.Result> recording;
    private final Thread thread;

    private Perf(Path data, Callable<Program.Result> work) {
        this.data = data;
        recording = new FutureTask<>(work);
        thread = Threads.start("perf", recording);
    }

    /** Returns at once. What goes wrong is told by {@link #stacks}. */
    static Perf start(Supplier<Database> database, String callGraph, Duration length, Path data) {
        return new Perf(data, () -> record(database.get(), callGraph, length, data));
    }

    /** Ends it before its time. */
    void end() {
        thread.interrupt();
    }

    /** Waits for the end, and turns the recording into stacks. */
    StackCounts stacks() throws InterruptedException {
        Path text = data.resolveSibling("perf.txt");
        try {
            try {
                requireSuccess(recording.get());
                requireSuccess(Program.run(
                        List.of(
                                "sh",
                                "-c",
                                "exec perf script --no-inline -F comm,ip,sym,dso -i \"$0\" > \"$1\"",
                                data.toString(),
                                text.toString()),
                        TIMEOUT));
                try (Stream<String> lines = Files.lines(text, ISO_8859_1)) {
                    StackCounts stacks = StackCounts.ofPerfScript(lines);
                    if (stacks.samples() == 0) {
                        throw SoakException.unable("perf took no sample of the server.", "It may have been idle.");
                    }
                    return stacks;
                }
            } finally {
                Files.deleteIfExists(text);
                Files.deleteIfExists(data);
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof SoakException known
                    ? known
                    : SoakException.unable("The server's processes could not be found.", "It may have been down.");
        } catch (IOException e) {
            throw ExperimentState.unusable(text, e);
        }
    }

    private static Program.Result record(Database database, String callGraph, Duration length, Path data) {
        if (Program.onPath("perf").isEmpty()) {
            throw SoakException.unable("perf is not installed.", HINT);
        }
        LocalServer server = server(database);
        for (int attempt = 1; ; attempt++) {
            // perf refuses to begin if one of them has ended since it was listed.
            Program.Result result = attach(server.processes(), callGraph, length, data);
            if (result.succeeded()
                    || attempt == MAX_ATTEMPTS
                    || !result.output().contains("No such process")) {
                return result;
            }
        }
    }

    private static Program.Result attach(List<Long> processes, String callGraph, Duration length, Path data) {
        long busy = Math.min(processes.size(), Runtime.getRuntime().availableProcessors());
        long hertz = Math.max(1, Math.min(MAX_HERTZ, MAX_SAMPLES / (busy * Math.max(1, length.toSeconds()))));
        try {
            return Program.run(
                    List.of(
                            "perf",
                            "record",
                            "--no-buildid",
                            "--no-buildid-cache",
                            "--no-bpf-event",
                            "--freq=" + hertz,
                            "--call-graph=" + callGraph + (callGraph.equals("dwarf") ? DWARF_BYTES : ""),
                            "--pid="
                                    + Joiner.on(',')
                                            .join(processes.subList(0, Math.min(processes.size(), MAX_PROCESSES))),
                            "--output=" + data,
                            "--",
                            "sleep",
                            Long.toString(length.toSeconds())),
                    length.plus(TIMEOUT));
        } catch (InterruptedException e) {
            // It has been told to end, and has completed its file.
            return new Program.Result(0, "");
        }
    }

    private static LocalServer server(Database database) {
        try (Handle handle = database.jdbi("sampler").open()) {
            return handle.select("SELECT pg_backend_pid(), inet_client_port()")
                    .map((row, context) -> LocalServer.behind(
                            row.getLong(1), row.getObject(2) == null ? null : Long.valueOf(row.getLong(2)), ""))
                    .one()
                    .orElseThrow(() -> SoakException.unable(
                            "The server at " + database.place() + " is not among this machine's processes.",
                            "Run pgsoak on the server's own Linux host to have it profiled."));
        }
    }

    private static void requireSuccess(Program.Result result) {
        if (!result.succeeded()) {
            String said = result.output()
                    .lines()
                    .filter(line -> !line.isBlank() && !line.equals("Error:"))
                    .findFirst()
                    .orElse("no output");
            throw SoakException.unable("perf failed: " + Program.summaryText(said) + ".", HINT);
        }
    }
}
