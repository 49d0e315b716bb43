package io.pgsoak.experiment;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.Format;
import io.pgsoak.report.Json;
import io.pgsoak.report.Summary;
import io.pgsoak.report.page.Html;
import io.pgsoak.report.text.Cells;
import io.pgsoak.report.text.ComparisonDocument;
import io.pgsoak.report.text.Document.Table;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The tables of an experiment's report, in words, for the terminal and the page alike. */
public final class ExperimentTables {
    /** The heading of a column of runs' ids, which the page makes links of. */
    private static final String RUN = "Run";

    private ExperimentTables() {}

    /** The report as a page that stands alone. */
    public static String html(ExperimentReport report) {
        ObjectNode experiment = (ObjectNode) Json.tree(report);
        ObjectNode data = (ObjectNode) Json.tree(Map.of("sheets", of(report)));
        data.set("evidence", Json.tree(report.tuning() == null ? List.of() : TuningText.evidence(report.tuning())));
        data.set("comparison", experiment.remove("comparison"));
        return Html.standalone(
                "pgsoak experiment " + report.id(), ExperimentText.whole(report), data.set("experiment", experiment));
    }

    static List<Table> of(ExperimentReport report) {
        List<Table> sheets = new ArrayList<>();
        Sweep sweep = report.sweep();
        SustainableRate search = report.search();
        if (sweep != null) {
            sheets.add(points("Points", sweep.key(), sweep.points()));
            sheets.add(points("With a new connection for each transaction", sweep.key(), sweep.reconnecting()));
        }
        if (search != null) {
            sheets.add(trials(search));
        }
        TuningResult tuning = report.tuning();
        if (tuning != null) {
            sheets.add(changes(tuning));
            figures(tuning).ifPresent(sheets::add);
        }
        sheets.add(steps(report));
        if (report.comparison() == null) {
            sheets.add(ComparisonDocument.events(report.steps().stream()
                    .flatMap(step -> ComparisonDocument.rows(requireNonNullElse(step.run(), ""), step.events()))
                    .toList()));
        }
        sheets.removeIf(sheet -> sheet.rows().isEmpty());
        return sheets;
    }

    /** Empty if no change was tried. */
    static Optional<Table> figures(TuningResult tuning) {
        return Optional.of(new Table(
                        "Before and after, in one run each",
                        "lrr",
                        List.of("", "Before", "After"),
                        tuning.figures().stream()
                                .map(figure -> List.of(
                                        figure.name().title,
                                        figure.name().words(figure.before()),
                                        figure.name().words(figure.after())))
                                .toList()))
                .filter(sheet -> !sheet.rows().isEmpty());
    }

    private static Table changes(TuningResult tuning) {
        return new Table(
                tuning.proved() ? "Changes" : "Changes that were tried",
                "llrrl",
                List.of("Setting", "Of", "From", "To", "Why"),
                tuning.changes().stream()
                        .map(change -> List.of(
                                change.setting(),
                                requireNonNullElse(change.table(), "the server"),
                                change.from(),
                                change.to(),
                                change.reason() + (change.restart() ? " It takes a restart." : "")))
                        .toList());
    }

    private static Table points(String title, String key, List<Sweep.Point> points) {
        return new Table(
                title,
                "rrrrrrrl",
                List.of(key, "tps", "95% interval", "Connecting", "tps with connecting", "p50", "p99", "Top waits"),
                points.stream()
                        .map(point -> List.of(
                                point.value(),
                                Cells.number(point.tps()),
                                point.tpsLow() == null
                                        ? Cells.UNKNOWN
                                        : Cells.number(point.tpsLow()) + " to " + Cells.number(point.tpsHigh()),
                                Cells.millis(point.connectSeconds() == null ? null : point.connectSeconds() * 1000),
                                Cells.number(point.tpsWithConnecting()),
                                Cells.millis(point.p50Millis()),
                                Cells.millis(point.p99Millis()),
                                point.waits().stream()
                                                .map(wait -> wait.name() + " " + Format.percent(wait.share()))
                                                .collect(Collectors.joining(", "))
                                        + (point.driverLimited() ? "; limited by the driver" : "")))
                        .toList());
    }

    private static Table trials(SustainableRate search) {
        return new Table(
                "Trials",
                "rlrrl",
                List.of("tps", RUN, "p99", "Bloat", "Outcome"),
                search.trials().stream()
                        .sorted(Comparator.comparingDouble(SustainableRate.Attempt::rateTps))
                        .map(trial -> List.of(
                                Cells.number(trial.rateTps()),
                                trial.run(),
                                Cells.millis(trial.p99Millis()),
                                change(trial.bloatGrowthBytes()),
                                trial.gaveWay() == null
                                        ? "held"
                                        : trial.gaveWay().part().phrase()))
                        .toList());
    }

    private static Table steps(ExperimentReport report) {
        boolean labelled = report.kind() != ExperimentKind.REPEATS && report.kind() != ExperimentKind.SCHEDULE;
        boolean countsRows = report.steps().stream().anyMatch(step -> step.rows() != null);
        List<List<String>> rows = new ArrayList<>();
        for (StepView step : report.steps()) {
            Optional<Summary.Space> space = Optional.ofNullable(step.space());
            Optional<Summary.Throughput> throughput = Optional.ofNullable(step.throughput());
            Verdict.Answer verdict = step.verdict();
            long errors = requireNonNullElse(step.errors(), 0L);
            rows.add(List.of(
                    step.number() + (labelled ? ". " + step.label() : ""),
                    requireNonNullElse(step.run(), Cells.UNKNOWN),
                    Cells.bytes(space.map(Summary.Space::startBytes).orElse(null)),
                    Cells.bytes(space.map(Summary.Space::endBytes).orElse(null)),
                    change(space.map(Summary.Space::liveGrowthBytes).orElse(null)),
                    change(space.map(Summary.Space::bloatGrowthBytes).orElse(null)),
                    Cells.number(throughput.map(Summary.Throughput::tps).orElse(null)),
                    Cells.number((countsRows
                                    ? Optional.ofNullable(step.rows()).map(Summary.Rows::perSecond)
                                    : throughput.map(Summary.Throughput::nopm))
                            .orElse(null)),
                    Cells.millis(
                            step.latencyMillis() == null
                                    ? null
                                    : step.latencyMillis().p99()),
                    verdict == null
                            ? "failed"
                            : verdict(report.kind(), verdict, step)
                                    + (step.problems().isEmpty() ? "" : ": " + Format.list(step.problems()))
                                    + (step.brokenLimits().isEmpty()
                                            ? ""
                                            : "; broke "
                                                    + Format.count(
                                                            step.brokenLimits().size(), "limit"))
                                    + (errors == 0 ? "" : "; " + Format.count(errors, "transaction") + " failed")));
        }
        return new Table(
                "Steps",
                "llrrrrrrrl",
                List.of(
                        "Step",
                        RUN,
                        "Start size",
                        "End size",
                        "Live data",
                        "Bloat",
                        "tps",
                        countsRows ? "Rows a second" : "NOPM",
                        "p99",
                        "Verdict"),
                rows);
    }

    /** Trials are not meant to be long enough for a verdict, and are judged by their other checks. */
    private static String verdict(ExperimentKind kind, Verdict.Answer verdict, StepView step) {
        if (verdict != Verdict.Answer.INCONCLUSIVE || (kind != ExperimentKind.TUNE && kind != ExperimentKind.SEARCH)) {
            return verdict.label();
        }
        return step.openChecks().isEmpty()
                ? "every check ok but the run's length"
                : "not settled in " + Format.list(step.openChecks());
    }

    private static String change(@Nullable Long bytes) {
        return bytes == null ? Cells.UNKNOWN : Cells.change(bytes);
    }
}
