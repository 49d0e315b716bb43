package io.pgsoak.experiment;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.age.AgePlan;
import io.pgsoak.model.Format;
import io.pgsoak.report.compare.Comparison;
import io.pgsoak.report.text.Axis;
import io.pgsoak.report.text.ComparisonText;
import io.pgsoak.report.text.Paragraph;
import io.pgsoak.report.text.TextTable;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An experiment for the terminal. */
public final class ExperimentText {
    private ExperimentText() {}

    /** What it would do. */
    public static String plan(Experiment experiment) {
        TextTable table = new TextTable("rlrrll", "Step", "What", "Repeat", "Load", "Data", "Server");
        List<PlannedRun> steps = experiment.plan().outline();
        for (int index = 0; index < steps.size(); index++) {
            PlannedRun step = steps.get(index);
            ConnectionString url = step.config().target().url();
            table.row(
                    Integer.toString(index + 1),
                    step.variant().label(),
                    Integer.toString(step.repeat()),
                    step.length()
                            .map(Format::duration)
                            .orElse(step.config().load().describeEnd()),
                    step.start().label(),
                    url == null ? "private" : url.place());
        }
        return "Experiment " + experiment.name() + " (" + experiment.kind().label() + ") has "
                + experiment.describeLength() + ".\n\n" + table.render("  ")
                + steps.stream()
                        .flatMap(step -> Workloads.agePlan(step.config()).map(AgePlan::describe).stream())
                        .distinct()
                        .map(text -> "\n" + Paragraph.of("", text))
                        .collect(Collectors.joining())
                + "\nThe servers, their programs and their settings are checked when it starts, before the first step.\n";
    }

    public static String render(ExperimentReport report) {
        StringBuilder text = new StringBuilder("Experiment " + report.id() + " ("
                + report.kind().label() + "): " + report.state().label() + "\n\n");
        report.failures()
                .forEach(failure ->
                        text.append(Paragraph.of("FAILED: ", failure)).append('\n'));
        Comparison comparison = report.comparison();
        text.append(
                comparison == null
                        ? Paragraph.of("", report.conclusion())
                        : ComparisonText.render(comparison, Axis.TIME));
        report.warnings().forEach(warning -> text.append(Paragraph.of("Warning: ", warning)));
        Stream.ofNullable(report.slices()).forEach(slices -> text.append('\n').append(Paragraph.of("", slices.text())));
        Stream.ofNullable(report.tuning())
                .flatMap(tuning -> TuningText.evidence(tuning).stream())
                .forEach(paragraph -> text.append('\n').append(Paragraph.of("", paragraph)));
        ExperimentTables.of(report).forEach(sheet -> text.append('\n').append(table(sheet)));
        for (StepView step : report.steps()) {
            if (step.error() != null) {
                text.append('\n').append(Paragraph.of("Step " + step.number() + " failed: ", step.error()));
            }
        }
        ExperimentReport.Profiles profiles = report.profiles();
        if (profiles != null) {
            text.append("\nFlame graphs\n");
            Stream.concat(profiles.steps().stream(), profiles.differences().stream())
                    .forEach(flame -> text.append("  " + flame.file() + "  " + Format.oneLine(flame.title()) + "\n"));
            profiles.unavailable().forEach(why -> text.append(Paragraph.of("  Missing: ", why)));
        }
        return text.toString();
    }

    static String table(ExperimentTables.Sheet sheet) {
        TextTable table = new TextTable(sheet.alignment(), sheet.headings().toArray(String[]::new));
        sheet.rows().forEach(row -> table.row(row.toArray(String[]::new)));
        return sheet.title() + "\n" + table.render("  ");
    }
}
