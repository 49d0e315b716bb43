package io.pgsoak.load.pgbench.script;

/** One command of a script. */
public sealed interface ScriptCommand {
    /** Where it begins in its file, from 1. */
    int line();

    /** What becomes of the rows of a statement. */
    enum Capture {
        NONE,
        /** The one row of its last result becomes variables. */
        ONE_ROW,
        /** So does the last row of each of its results. */
        LAST_ROWS
    }

    /** A statement, or several that are sent together. The prefix goes before the names of captured columns. */
    record Send(int line, SqlTemplate sql, Capture capture, String prefix) implements ScriptCommand {}

    /** {@code \set}. */
    record Assign(int line, String variable, Expression value) implements ScriptCommand {}

    /** {@code \sleep}. */
    record Sleep(int line, Expression amount, long nanosEach) implements ScriptCommand {}

    /** {@code \if} and {@code \elif}: unless the condition holds, the script goes on at another step. */
    record Branch(int line, Expression condition, int otherwise) implements ScriptCommand {}

    /** The end of a branch that has been taken. */
    record Jump(int line, int target) implements ScriptCommand {}

    /** Sends what a pipeline has gathered, and says whether it gathers from here on. */
    record Pipeline(int line, boolean open) implements ScriptCommand {}
}
