package io.pgsoak.config;

import static java.util.Objects.requireNonNull;

import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import org.jspecify.annotations.Nullable;

/**
 * A line of the schedule that does something.
 *
 * @param number the line's, from 1
 * @param text the SQL, the command or the drill's name; it may hold a secret
 * @param undo SQL for the end of its time
 * @param table what a drill works on; null for the workload's busiest
 */
public record ActionLine(
        int number,
        Kind kind,
        ScheduleTimes times,
        String text,
        @Nullable String undo,
        @Nullable String table,
        @Nullable String name) {
    private static final int MAX_NAME = 200;

    /** Each is the key that holds the text. */
    public enum Kind implements Labelled {
        SQL,
        COMMAND,
        DRILL
    }

    record Keys(
            @Nullable String sql,
            @Nullable String command,
            @Nullable String drill,
            @Nullable String undo,
            @Nullable String table,
            @Nullable String name) {}

    static ActionLine of(ConfigGroup line, int number, Kind kind, ScheduleTimes times) {
        Keys keys = line.bind(Keys.class);
        String text = requireNonNull(kind == Kind.SQL ? keys.sql : kind == Kind.COMMAND ? keys.command : keys.drill);
        if (text.isBlank() || text.indexOf('\0') >= 0) {
            throw SoakException.badInput(
                    "Line " + number + " of the schedule has an empty " + kind.label() + ", or one with a NUL.",
                    "Write it out.");
        }
        if (times.length() == 0 && (kind == Kind.DRILL || keys.undo != null)) {
            throw line.wrong("for", "the time until it is undone, such as 1h");
        }
        if (keys.name != null && keys.name.length() > MAX_NAME) {
            throw line.wrong("name", "at most " + MAX_NAME + " characters");
        }
        return new ActionLine(number, kind, times, text, keys.undo, keys.table, keys.name);
    }

    /** For the timeline, without secrets. */
    public String describe() {
        if (name != null) {
            return Format.oneLine(Secrets.mask(name));
        }
        return switch (kind) {
            case SQL -> "SQL " + Format.quote(Secrets.maskStatement(text));
            case COMMAND -> "The command in line " + number;
            case DRILL -> "The drill " + Format.oneLine(text);
        };
    }
}
