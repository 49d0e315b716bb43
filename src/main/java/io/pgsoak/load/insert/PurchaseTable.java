package io.pgsoak.load.insert;

import static java.util.Objects.requireNonNull;

import io.pgsoak.load.workload.NamedStatements;
import io.pgsoak.postgres.Sql;
import java.util.Map;

/** One of the tables, with its statements. */
record PurchaseTable(
        String name,
        String reference,
        String create,
        String insert,
        String delete,
        String markAsPurged,
        String ageing) {
    static PurchaseTable numbered(String schema, int number) {
        String name = "purchases_" + number;
        Map<String, String> statements = NamedStatements.statements(PurchaseTable.class, "table.sql", schema);
        statements.replaceAll((key, sql) -> sql.replace(":table", name));
        return new PurchaseTable(
                name,
                Sql.identifier(schema) + "." + name,
                requireNonNull(statements.get("table")),
                requireNonNull(statements.get("insert")),
                requireNonNull(statements.get("delete")),
                requireNonNull(statements.get("purged")),
                requireNonNull(statements.get("ageing")));
    }
}
