package io.pgsoak.sample.statement;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import io.pgsoak.model.Event;
import io.pgsoak.model.StatementUsage;
import io.pgsoak.postgres.SqlStates;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.SamplerConnection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The generic plans of the named statements: at first, and whenever one's cost has changed. A statement is prepared and
 * explained, and never executed. Only the plan's nodes are kept, since its conditions may hold literals.
 */
final class StatementPlans {
    private static final Logger LOG = LoggerFactory.getLogger(StatementPlans.class);
    private static final int MAX_A_TURN = 10;
    private static final int MAX_NODES = 30;
    private static final double CHANGED = 2;
    /** Text that could hold a second statement, hide a name, or be read otherwise by the server. */
    private static final Pattern UNSAFE = Pattern.compile("[;'\\\\]|&\"|^(?i:call)\\b");
    /** {@code interval '1 day'} is normalised to what is no longer SQL. */
    private static final Pattern TYPED_PARAMETER =
            Pattern.compile("(?i)\\b(interval|date|timestamptz|timestamp) (\\$\\d+)");

    private record Explained(double buffers, String plan) {}

    private final Map<String, String> texts = new TreeMap<>();
    private final Map<String, Explained> explained = new HashMap<>();

    void add(String statement, String text) {
        String sql = CharMatcher.anyOf("; ").trimTrailingFrom(text);
        if (!UNSAFE.matcher(sql).find()) {
            texts.put(statement, TYPED_PARAMETER.matcher(sql).replaceAll("CAST($2 AS $1)"));
        }
    }

    void read(
            Map<String, StatementUsage> used, StatementTables tables, SamplerConnection connection, Readings readings) {
        ToDoubleFunction<String> buffers =
                id -> 1 + used.getOrDefault(id, StatementUsage.NONE).perCall(StatementUsage.Measure.BUFFERS);
        for (String id : texts.keySet().stream()
                .filter(id -> isDue(id, buffers.applyAsDouble(id)))
                .limit(MAX_A_TURN)
                .toList()) {
            try {
                Optional<String> plan =
                        explain(requireNonNull(texts.get(id)), tables.lookUp(id, connection), connection, readings);
                if (plan.isEmpty()) {
                    texts.remove(id);
                } else {
                    Explained last = explained.put(id, new Explained(buffers.applyAsDouble(id), plan.get()));
                    if (last == null || !last.plan.equals(plan.get())) {
                        readings.event(Event.Kind.STATEMENT_PLAN, id, plan.get());
                    }
                }
            } catch (JdbiException e) {
                if (SqlStates.isConnectionLoss(e)) {
                    throw e;
                }
                // Each try would be an error in the server's log. One whose parameters have no clear type never works.
                if (!SqlStates.of(e).equals(SqlStates.LOCK_NOT_AVAILABLE)) {
                    texts.remove(id);
                }
                LOG.debug("Cannot explain the statement {}: SQLSTATE {}.", id, SqlStates.of(e));
                return;
            }
        }
    }

    private boolean isDue(String id, double buffers) {
        Explained last = explained.get(id);
        return last == null ? buffers > 0 : Math.max(buffers / last.buffers, last.buffers / buffers) >= CHANGED;
    }

    private static Optional<String> explain(
            String sql, List<QueryRow> tables, SamplerConnection connection, Readings readings) {
        if (tables.isEmpty() || tables.get(0).is("runs_user_code")) {
            return Optional.empty();
        }
        if (!tables.stream().allMatch(table -> table.is("readable"))
                || tables.stream().noneMatch(table -> table.is("permitted"))) {
            readings.unavailable("Plans of statements", "EXPLAIN takes the privileges that the statement itself does.");
            return Optional.empty();
        }
        String path = tables.stream()
                .map(table -> table.text("schema"))
                .distinct()
                .collect(Collectors.joining(", ", "pg_catalog, ", ", public"));
        if (UNSAFE.matcher(path).find()) {
            return Optional.empty();
        }
        String settings = "SELECT set_config('search_path', '" + path
                + "', true), set_config('plan_cache_mode', 'force_generic_plan', true); ";
        connection.run(settings + "PREPARE pgsoak_plan AS " + sql, 0);
        try {
            int parameters = (int) connection
                    .run(
                            "SELECT cardinality(parameter_types) AS n FROM pg_prepared_statements WHERE name = 'pgsoak_plan'",
                            1)
                    .get(0)
                    .whole("n");
            List<QueryRow> lines = connection.run(
                    settings + "EXPLAIN (COSTS OFF) EXECUTE pgsoak_plan"
                            + (parameters == 0
                                    ? ""
                                    : "(" + String.join(", ", Collections.nCopies(parameters, "NULL")) + ")"),
                    0);
            return Optional.of(Stream.concat(
                            Stream.of(lines.get(0).text("QUERY PLAN")),
                            lines.stream()
                                    .map(line -> line.text("QUERY PLAN"))
                                    .filter(line -> line.stripLeading().startsWith("->  ")))
                    .limit(MAX_NODES)
                    .collect(Collectors.joining("\n")));
        } finally {
            connection.run("DEALLOCATE pgsoak_plan", 0);
        }
    }
}
