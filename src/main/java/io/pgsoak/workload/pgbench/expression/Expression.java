package io.pgsoak.workload.pgbench.expression;

/** Something that has a {@link Values value}. */
@FunctionalInterface
public interface Expression {
    /** Throws a {@link Mistake} where pgbench would abort the client. */
    Object evaluate(Scope scope);
}
