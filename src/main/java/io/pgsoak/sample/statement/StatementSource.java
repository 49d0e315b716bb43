package io.pgsoak.sample.statement;

import static java.util.Objects.requireNonNull;

import io.pgsoak.load.workload.StatementTimer;
import io.pgsoak.model.StatementUsage;
import io.pgsoak.postgres.Sql;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.SamplerConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Where the running totals of statements come from. */
interface StatementSource {
    /**
     * A statement's totals.
     *
     * @param squaredSeconds the sum of the squares of its calls' times; 0 if that is not known
     */
    record Total(StatementUsage usage, double squaredSeconds) {
        static final Total NONE = new Total(StatementUsage.NONE, 0);
    }

    /** By the statement's id. */
    Map<String, Total> totals();

    Map<String, String> texts(List<String> ids);

    /** Whether it is the server's own count, with buffers, WAL and a text that can be explained. */
    boolean isOfServer();

    /** The timers of pgsoak's own scripts. */
    record Scripts(List<StatementTimer> timers) implements StatementSource {
        @Override
        public Map<String, Total> totals() {
            return timers.stream()
                    .collect(Collectors.toMap(
                            StatementTimer::id, timer -> new Total(timer.total(), 0), (first, later) -> first));
        }

        @Override
        public Map<String, String> texts(List<String> ids) {
            return timers.stream()
                    .filter(timer -> ids.contains(timer.id()))
                    .collect(Collectors.toMap(StatementTimer::id, StatementTimer::sql, (first, later) -> first));
        }

        @Override
        public boolean isOfServer() {
            return false;
        }
    }

    /** {@code pg_stat_statements} in a schema, which is quoted. */
    record Extension(SamplerConnection connection, String schema) implements StatementSource {
        @Override
        public Map<String, Total> totals() {
            Map<String, Total> totals = new HashMap<>();
            for (QueryRow row : query("statement_totals.sql", "")) {
                totals.put(
                        row.text("queryid"),
                        new Total(
                                StatementUsage.of(measure -> requireNonNull(row.number(measure.label()))),
                                requireNonNull(row.number("squared_seconds"))));
            }
            return totals;
        }

        @Override
        public Map<String, String> texts(List<String> ids) {
            return query("statement_texts.sql", String.join(",", ids)).stream()
                    .collect(Collectors.toMap(row -> row.text("queryid"), row -> row.text("query")));
        }

        @Override
        public boolean isOfServer() {
            return true;
        }

        private List<QueryRow> query(String file, String ids) {
            return connection.run(
                    Sql.file(SamplerConnection.class, file).replace("@ids", ids).replace("@schema", schema), 0);
        }
    }
}
