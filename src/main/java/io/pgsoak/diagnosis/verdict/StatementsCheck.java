package io.pgsoak.diagnosis.verdict;

import io.pgsoak.diagnosis.stats.StatementTrend;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.SqlText;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** No statement keeps getting dearer. */
final class StatementsCheck {
    private StatementsCheck() {}

    static Optional<Assessment> assess(Evidence run) {
        CheckAlerts problems = CheckAlerts.of(run, AlertName.STATEMENT_SLOWER);
        Duration window = run.verdictSettings().window();
        List<StatementTrend> statements = StatementTrend.all(run.trend(), run.events(), window, window);
        Set<String> climbing = statements.stream()
                .filter(StatementTrend::isClimbing)
                .map(StatementTrend::id)
                .collect(Collectors.toSet());
        return problems.standing()
                .or(() -> new CheckAlerts(
                                run,
                                problems.alerts().stream()
                                        .filter(alert -> climbing.contains(alert.subject()))
                                        .toList())
                        .notice()
                        .map(text -> Assessment.notLevel(text, run)))
                .or(() -> statements.stream()
                        .filter(statement -> statement.takesMorePages()
                                && statement.isClimbing()
                                && !run.verdictSettings().isSilenced(AlertName.STATEMENT_SLOWER, statement.id()))
                        .findFirst()
                        .map(statement -> Assessment.notLevel(
                                SqlText.quote(statement.text()) + " takes "
                                        + Format.number(statement.ratio(StatementTrend::pages))
                                        + " times the pages that it did, and that still climbs.",
                                run)))
                .or(() -> Optional.of(Assessment.ok("Of the " + Format.count(statements.size(), "statement")
                                + " compared, none keeps getting much dearer." + problems.overcome()))
                        .filter(unused -> !statements.isEmpty()));
    }
}
