package io.pgsoak.experiment;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.age.AgePlan;
import io.pgsoak.model.Format;
import io.pgsoak.report.compare.Comparison;
import io.pgsoak.report.text.Axis;
import io.pgsoak.report.text.ComparisonDocument;
import io.pgsoak.report.text.ComparisonText;
import io.pgsoak.report.text.Document;
import io.pgsoak.report.text.Document.Block;
import io.pgsoak.report.text.Document.Items;
import io.pgsoak.report.text.Document.Prose;
import io.pgsoak.report.text.Paragraph;
import io.pgsoak.report.text.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An experiment in words. */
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

    /** For the terminal. */
    public static String render(ExperimentReport report) {
        Comparison comparison = report.comparison();
        return "Experiment " + heading(report) + "\n\n" + new Document("", findings(report)).render()
                + (comparison == null ? "" : ComparisonText.overlays(comparison, Axis.TIME));
    }

    /** With all that it needs to stand alone. */
    public static Document document(ExperimentReport report) {
        List<Block> blocks = findings(report);
        blocks.add(ComparisonDocument.setup(report.setup()));
        return new Document("pgsoak experiment " + heading(report), blocks);
    }

    /** The same as text. */
    static String whole(ExperimentReport report) {
        return "Experiment " + heading(report) + "\n\n" + document(report).render();
    }

    private static String heading(ExperimentReport report) {
        return report.id() + " (" + report.kind().label() + "): "
                + report.state().label();
    }

    private static List<Block> findings(ExperimentReport report) {
        List<Block> blocks = new ArrayList<>();
        report.failures().forEach(failure -> blocks.add(new Prose("FAILED: " + failure)));
        blocks.add(new Prose(report.conclusion()));
        report.warnings().forEach(warning -> blocks.add(new Prose("Warning: " + warning)));
        Stream.ofNullable(report.comparison())
                .forEach(comparison -> blocks.addAll(ComparisonDocument.evidence(comparison)));
        Stream.ofNullable(report.slices()).forEach(slices -> blocks.add(new Prose(slices.text())));
        Stream.ofNullable(report.tuning())
                .flatMap(tuning -> TuningText.evidence(tuning).stream())
                .forEach(paragraph -> blocks.add(new Prose(paragraph)));
        blocks.addAll(ExperimentTables.of(report));
        for (StepView step : report.steps()) {
            if (step.error() != null) {
                blocks.add(new Prose("Step " + step.number() + " failed: " + step.error()));
            }
        }
        ExperimentReport.Profiles profiles = report.profiles();
        if (profiles != null) {
            blocks.add(new Items(
                    "Flame graphs",
                    Stream.concat(
                                    Stream.concat(profiles.steps().stream(), profiles.differences().stream())
                                            .map(flame -> flame.file() + ": " + flame.title()),
                                    profiles.unavailable().stream().map(why -> "Missing: " + why))
                            .toList()));
        }
        return blocks;
    }
}
