package io.pgsoak.run.schedule;

import io.pgsoak.config.ActionLine;
import io.pgsoak.config.Config;
import io.pgsoak.config.ScheduleTimes;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.ChildProcess;
import io.pgsoak.postgres.Database;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Begins and ends each action as the seconds of load go by. It is used by one thread. */
public final class ActionScheduler implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** Puts a sentence about the action in a line on the timeline, from any thread. */
    @FunctionalInterface
    public interface Listener {
        void tell(int line, String text, boolean failed);
    }

    /** An action, and its latest turn. */
    private static final class Line {
        final ActionLine action;
        long began = -1;

        @Nullable
        ActionExecution turn;

        Line(ActionLine action) {
            this.action = action;
        }
    }

    private final Config config;
    private final Database database;
    private final Path logs;
    private final UndoLog undos;
    private final Listener listener;
    private final List<Line> lines;
    private long first = -1;

    /** Takes a directory for what commands print. */
    public ActionScheduler(Config config, Database database, Path logs, UndoLog undos, Listener listener) {
        this.undos = undos;
        this.config = config;
        this.database = database;
        this.logs = logs;
        this.listener = listener;
        lines = config.schedule().actions().stream().map(Line::new).toList();
    }

    /** Refuses a drill that cannot be scheduled. */
    public static void check(Config config) {
        for (ActionLine action : config.schedule().actions()) {
            if (action.kind() == ActionLine.Kind.DRILL && !FaultAction.FAULTS.containsKey(action.text())) {
                throw SoakException.badInput(
                        "Line " + action.number() + " of the schedule cannot have the drill "
                                + Format.quote(action.text()) + ".",
                        "It may be " + String.join(", ", FaultAction.FAULTS.keySet())
                                + ". To change the whole server, use sql with an undo.");
            }
        }
    }

    /** Takes the seconds of load that are done. After a restart, what lasts is begun again, and what does not is not repeated. */
    public void advance(long second) {
        first = first < 0 ? second : first;
        for (Line line : lines) {
            ScheduleTimes times = line.action.times();
            long start = times.lastStart(second);
            if (line.turn != null && times.length() > 0 && second >= line.began + times.length()) {
                line.turn.finish();
            }
            boolean due = times.length() > 0 ? second < start + times.length() : start >= first;
            // One that is still at work has its next turn when it is done. Turns do not pile up.
            if (start > line.began && due && (line.turn == null || !line.turn.isAlive())) {
                line.began = start;
                line.turn = new ActionExecution(line.action, scheduled(line.action), undos, listener);
                line.turn.start();
            }
        }
    }

    /** Ends and undoes all that is under way. */
    @Override
    public void close() {
        List<ActionExecution> executions =
                lines.stream().flatMap(line -> Stream.ofNullable(line.turn)).toList();
        executions.forEach(ActionExecution::finish);
        long deadline = System.nanoTime() + TIMEOUT.toNanos();
        executions.forEach(turn -> turn.await(Duration.ofNanos(deadline - System.nanoTime())));
        lines.forEach(line -> line.turn = null);
    }

    private ScheduledAction scheduled(ActionLine action) {
        String schema = config.target().schema();
        return switch (action.kind()) {
            case SQL -> new SqlAction(database, schema, action);
            case COMMAND ->
                new ShellAction(
                        action.text(), database.clientEnvironment(), logs.resolve("line-" + action.number() + ".log"));
            case DRILL -> new FaultAction(database, schema, action);
        };
    }

    /** The user's shell command, with the variables that point PostgreSQL's clients at the target. It ends with pgsoak. */
    private static final class ShellAction implements ScheduledAction {
        private final String command;
        private final Map<String, String> environment;
        private final Path log;
        private @Nullable ChildProcess process;

        /** @param log what the command prints goes there, in place of what it printed the last time */
        ShellAction(String command, Map<String, String> environment, Path log) {
            this.command = command;
            this.environment = environment;
            this.log = log;
        }

        @Override
        public void begin(Consumer<String> storeUndo) throws InterruptedException {
            process = ChildProcess.startShell(command, environment, log);
            int status = process.await();
            if (status != 0) {
                throw SoakException.unable("It exited with status " + status + ". Its output is in " + log, "");
            }
        }

        @Override
        public void end() {
            if (process != null) {
                process.close();
            }
        }
    }
}
