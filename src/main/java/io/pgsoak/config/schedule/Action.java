package io.pgsoak.config.schedule;

import io.pgsoak.config.Secrets;
import io.pgsoak.config.tree.Section;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import org.jspecify.annotations.Nullable;

/**
 * A line of the schedule that does something.
 *
 * @param number the line's, from 1
 * @param text the SQL, the command or the drill's name; it may hold a secret
 * @param undo SQL for the end of its time
 * @param table what a drill works on; null for the workload's busiest
 */
public record Action(
        int number,
        Kind kind,
        Times times,
        String text,
        @Nullable String undo,
        @Nullable String table,
        @Nullable String name) {
    private static final int LONGEST_NAME = 200;

    /** Each is the key that holds the text. */
    public enum Kind implements Labelled {
        SQL,
        COMMAND,
        DRILL
    }

    static Action read(Section line, int number, Kind kind) {
        Times times = Times.read(line);
        String text = line.text(kind.label());
        if (text.isBlank() || text.indexOf('\0') >= 0) {
            throw SoakException.badInput(
                    "Line " + number + " of the schedule has an empty " + kind.label() + ", or one with a NUL.",
                    "Write it out.");
        }
        if (times.length() == 0 && (kind == Kind.DRILL || line.has("undo"))) {
            throw line.wrong("for", "the time until it is undone, such as 1h");
        }
        String name = line.optionalText("name");
        if (name != null && name.length() > LONGEST_NAME) {
            throw line.wrong("name", "at most " + LONGEST_NAME + " characters");
        }
        return new Action(number, kind, times, text, line.optionalText("undo"), line.optionalText("table"), name);
    }

    /** For the timeline, without secrets. */
    public String describe() {
        if (name != null) {
            return Words.oneLine(Secrets.mask(name));
        }
        return switch (kind) {
            case SQL -> "SQL " + Words.quote(Secrets.maskStatement(text));
            case COMMAND -> "The command in line " + number;
            case DRILL -> "The drill " + Words.oneLine(text);
        };
    }
}
