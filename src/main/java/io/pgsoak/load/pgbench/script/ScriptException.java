package io.pgsoak.load.pgbench.script;

/** What is wrong with a script or with one of its values. Whoever knows the file and the line adds them. */
public final class ScriptException extends RuntimeException {
    public ScriptException(String message) {
        super(message);
    }
}
