package io.pgsoak.model;

import static java.util.Objects.requireNonNull;

/** A failure that the user can act on. It is shown as a problem and a hint, never as a stack trace. */
public final class SoakException extends RuntimeException {
    /** Whose move it is. */
    public enum Kind {
        /** The command, the configuration or an input file is wrong, and nothing was changed. */
        BAD_INPUT,
        /** The request is fine, but the work could not be done. */
        UNABLE,
        /** The same, but it may be possible later: the target is down, full or read-only. */
        NOT_NOW
    }

    private final Kind kind;
    private final String hint;
    private boolean unreachable;

    private SoakException(Kind kind, String problem, String hint) {
        super(problem);
        this.kind = kind;
        this.hint = hint;
    }

    public static SoakException badInput(String problem, String hint) {
        return new SoakException(Kind.BAD_INPUT, problem, hint);
    }

    public static SoakException unable(String problem, String hint) {
        return new SoakException(Kind.UNABLE, problem, hint);
    }

    public static SoakException notNow(String problem, String hint) {
        return new SoakException(Kind.NOT_NOW, problem, hint);
    }

    /** A {@link #notNow} for which the network may be to blame. */
    public static SoakException unreachable(String problem, String hint) {
        SoakException error = notNow(problem, hint);
        error.unreachable = true;
        return error;
    }

    public boolean isUnreachable() {
        return unreachable;
    }

    public Kind kind() {
        return kind;
    }

    public String problem() {
        return requireNonNull(getMessage());
    }

    public String hint() {
        return hint;
    }
}
