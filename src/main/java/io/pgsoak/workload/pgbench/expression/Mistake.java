package io.pgsoak.workload.pgbench.expression;

/** What is wrong with a script or with one of its values. Whoever knows the file and the line adds them. */
public final class Mistake extends RuntimeException {
    public Mistake(String message) {
        super(message);
    }
}
