package io.pgsoak.run.schedule;

import io.pgsoak.config.Config;
import io.pgsoak.config.schedule.Action;
import io.pgsoak.config.schedule.Times;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import io.pgsoak.pg.Database;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Begins and ends each action as the seconds of load go by. It is used by one thread. */
public final class Scheduler implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** Puts a sentence about the action in a line on the timeline, from any thread. */
    @FunctionalInterface
    public interface Teller {
        void tell(int line, String text, boolean failed);
    }

    /** An action, and its latest turn. */
    private static final class Line {
        final Action action;
        long began = -1;

        @Nullable
        Turn turn;

        Line(Action action) {
            this.action = action;
        }
    }

    private final Config config;
    private final Database database;
    private final Path logs;
    private final Undos undos;
    private final Teller teller;
    private final List<Line> lines;
    private long first = -1;

    /** Takes a directory for what commands print. */
    public Scheduler(Config config, Database database, Path logs, Undos undos, Teller teller) {
        this.undos = undos;
        this.config = config;
        this.database = database;
        this.logs = logs;
        this.teller = teller;
        lines = config.schedule().actions().stream().map(Line::new).toList();
    }

    /** Refuses a drill that cannot be scheduled. */
    public static void check(Config config) {
        for (Action action : config.schedule().actions()) {
            if (action.kind() == Action.Kind.DRILL && !DrillDeed.FAULTS.containsKey(action.text())) {
                throw SoakException.badInput(
                        "Line " + action.number() + " of the schedule cannot have the drill "
                                + Words.quote(action.text()) + ".",
                        "It may be " + String.join(", ", DrillDeed.FAULTS.keySet())
                                + ". To change the whole server, use sql with an undo.");
            }
        }
    }

    /** Takes the seconds of load that are done. After a restart, what lasts is begun again, and what does not is not repeated. */
    public void advance(long second) {
        first = first < 0 ? second : first;
        for (Line line : lines) {
            Times times = line.action.times();
            long start = times.lastStart(second);
            if (line.turn != null && times.length() > 0 && second >= line.began + times.length()) {
                line.turn.finish();
            }
            boolean due = times.length() > 0 ? second < start + times.length() : start >= first;
            // One that is still at work has its next turn when it is done. Turns do not pile up.
            if (start > line.began && due && (line.turn == null || !line.turn.isAlive())) {
                line.began = start;
                line.turn = new Turn(line.action, deed(line.action), undos, teller);
                line.turn.start();
            }
        }
    }

    /** Ends and undoes all that is under way. */
    @Override
    public void close() {
        List<Turn> turns =
                lines.stream().flatMap(line -> Stream.ofNullable(line.turn)).toList();
        turns.forEach(Turn::finish);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        turns.forEach(turn -> turn.await(Duration.ofNanos(deadline - System.nanoTime())));
        lines.forEach(line -> line.turn = null);
    }

    private Deed deed(Action action) {
        String schema = config.target().schema();
        return switch (action.kind()) {
            case SQL -> new SqlDeed(database, schema, action);
            case COMMAND ->
                new CommandDeed(
                        action.text(), database.clientEnvironment(), logs.resolve("line-" + action.number() + ".log"));
            case DRILL -> new DrillDeed(database, schema, action);
        };
    }
}
