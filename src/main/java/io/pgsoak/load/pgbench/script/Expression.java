package io.pgsoak.load.pgbench.script;

/** Something that has a {@link Values value}. */
@FunctionalInterface
public interface Expression {
    /** Throws a {@link ScriptException} where pgbench would abort the client. */
    Object evaluate(Variables scope);
}
