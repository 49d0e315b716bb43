package io.pgsoak.load.age;

import io.pgsoak.postgres.Sql;

/** A table of the aged database. */
record TableRef(long oid, String schema, String name) {
    static String sql(String schema, String name) {
        return Sql.identifier(schema) + "." + Sql.identifier(name);
    }

    String sql() {
        return sql(schema, name);
    }

    /** As the summary names it. */
    String label() {
        return schema + "." + name;
    }
}
