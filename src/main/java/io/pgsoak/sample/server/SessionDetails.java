package io.pgsoak.sample.server;

import io.pgsoak.model.SqlText;
import io.pgsoak.sample.QueryRow;

/** What one needs to know of a session before ending it. */
final class SessionDetails {
    private SessionDetails() {}

    /** Sentences from the columns {@code role}, {@code database}, {@code client} and {@code query}; empty without a role. */
    static String of(QueryRow row) {
        if (row.text("role").isEmpty()) {
            return "";
        }
        String query = statement(row);
        return "It runs for user " + row.text("role")
                + (row.text("database").isEmpty() ? "" : " in database " + row.text("database"))
                + (row.text("client").isEmpty() ? "." : ", from " + row.text("client") + ".")
                + (query.isEmpty() ? "" : " Its last statement was " + SqlText.quote(query) + ".");
    }

    /** The column {@code query} without its literals; empty if the user may not see it. */
    static String statement(QueryRow row) {
        return row.text("query").startsWith("<") ? "" : SqlText.withoutLiterals(row.text("query"));
    }
}
