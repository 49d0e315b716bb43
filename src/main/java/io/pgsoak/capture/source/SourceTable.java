package io.pgsoak.capture.source;

import java.util.List;

/**
 * A table or a partition, as the catalog has it.
 *
 * @param name qualified and quoted
 * @param parent the table that it is a partition of, or 0
 * @param partitionKey empty unless it is partitioned
 * @param indexes the primary key first, and then by their number of columns
 */
public record SourceTable(
        long oid,
        String schema,
        String relname,
        String name,
        long parent,
        String bound,
        String partitionKey,
        int fillfactor,
        boolean readable,
        List<Column> columns,
        List<Index> indexes,
        List<ForeignKey> foreignKeys,
        List<Constraint> checks,
        List<Trigger> triggers) {
    /**
     * A column. Its base type, category, length and labels are those of its elements, if it is an array.
     *
     * @param sequence one that it owns, and that counts from 1 by 1; empty if there is none
     * @param checks those of its domain
     */
    public record Column(
            String name,
            String quoted,
            String type,
            String base,
            String category,
            int length,
            boolean isArray,
            int modifier,
            boolean required,
            String defaultValue,
            boolean identity,
            boolean generated,
            String sequence,
            List<String> labels,
            List<Constraint> checks) {
        public boolean isWhole() {
            return !isArray && base.matches("int[248]");
        }

        public boolean isNumber() {
            return !isArray && base.matches("int[248]|numeric|float[48]");
        }

        public boolean isText() {
            return !isArray && category.equals("S");
        }

        public boolean isTime() {
            return !isArray && base.matches("date|timestamp(tz)?");
        }

        public boolean hasVariableWidth() {
            return isArray || length < 0;
        }

        public String cast(String value) {
            return "CAST(" + value + " AS " + type + ")";
        }
    }

    /**
     * An index.
     *
     * @param plain whether it is a B-tree without expressions
     * @param definition its columns, options and predicate
     */
    public record Index(
            String name,
            boolean isPrimary,
            boolean isUnique,
            boolean deferrable,
            boolean partial,
            boolean plain,
            String definition,
            List<String> columns,
            String expressions) {}

    /** Takes the letter that {@code pg_constraint} has for what a delete does. */
    public record ForeignKey(long parent, String onDelete, List<String> columns, List<String> referenced) {
        public boolean cascades() {
            return onDelete.equals("c");
        }

        public boolean restricts() {
            return onDelete.matches("[ar]");
        }
    }

    /** A check. Its owner is such as {@code TABLE public.orders}. */
    public record Constraint(String owner, String name, String definition) {}

    /** One that is enabled. */
    public record Trigger(String routine, boolean onInsert, boolean onUpdate, boolean onDelete) {}

    public boolean isPartitioned() {
        return !partitionKey.isEmpty();
    }
}
