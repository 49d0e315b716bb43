package io.pgsoak.report.text;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.model.Consistency;
import io.pgsoak.model.Format;
import io.pgsoak.model.Run;
import io.pgsoak.report.ConsistencyView;
import io.pgsoak.report.Percentiles;
import io.pgsoak.report.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A summary for the terminal: the verdict first, then what went wrong, then the run and its figures. */
public final class SummaryText {

    private static final int MAX_RELATIONS = 6;
    private static final int MAX_WAITS = 3;

    private final Summary summary;
    private final StringBuilder text = new StringBuilder();

    private SummaryText(Summary summary) {
        this.summary = summary;
    }

    public static String render(Summary summary) {
        SummaryText page = new SummaryText(summary);
        page.verdict();
        page.heading();
        page.load();
        page.server();
        page.outlook();
        page.tables();
        page.unavailable();
        return page.text.toString();
    }

    /** Without the verdict and the alerts. */
    public static String figures(Summary summary) {
        SummaryText page = new SummaryText(summary);
        page.text.append(AgedText.render(summary));
        page.load();
        page.server();
        page.outlook();
        page.tables();
        return page.text.toString();
    }

    private void heading() {
        Long planned = summary.plannedSeconds();
        String of = planned == null || summary.state() == Run.State.FINISHED
                ? ""
                : " of " + Cells.seconds(planned.doubleValue());
        line(
                "Run",
                summary.id() + (summary.label() == null ? "" : " (" + summary.label() + ")") + ", "
                        + summary.state().label()
                        + (summary.state() == Run.State.RUNNING ? " for " : " after ")
                        + Cells.seconds(summary.seconds()) + of);
        line("Target", summary.target() + ", PostgreSQL " + summary.serverVersion());
        line("Load", IncidentsText.load(summary));
        text.append(AgedText.render(summary));
        if (summary.remark() != null) {
            line("Note", summary.remark());
        }
        text.append('\n');
    }

    private void verdict() {
        line("Verdict", summary.verdict().name() + (summary.state() == Run.State.RUNNING ? " so far" : ""));
        line("", summary.verdictReason());
        text.append('\n').append(ChecksText.render(summary.checks()));
        if (!summary.notCovered().isEmpty()) {
            line("Not covered", String.join(" ", summary.notCovered()));
        }
        text.append(summary.checks().isEmpty() ? "" : "\n")
                .append(AlertsText.render(summary.alerts()))
                .append('\n');
    }

    private void outlook() {
        String outlook = OutlookText.render(summary);
        text.append(outlook.isEmpty() ? "" : "\n").append(outlook);
    }

    private void load() {
        Summary.Throughput throughput = summary.throughput();
        line(
                "Throughput",
                Cells.number(throughput.tps()) + " tps"
                        + (throughput.nopm() == null
                                ? ""
                                : ", " + Cells.number(throughput.nopm()) + " New-Orders a minute"));
        Summary.Rows rows = summary.rows();
        if (rows != null) {
            line("Rows", Cells.number(rows.written()) + " written, " + Cells.number(rows.perSecond()) + " a second");
        }
        if (throughput.cv() != null && summary.steps().isEmpty()) {
            String empty = throughput.zeroSeconds() == 0
                    ? ""
                    : "; " + Format.count(throughput.zeroSeconds(), "second") + " without any";
            line(
                    "Variation",
                    Format.percent(throughput.cv()) + " between seconds, from " + Cells.number(throughput.minTps())
                            + " to " + Cells.number(throughput.maxTps()) + " tps" + empty);
        }
        if (summary.errors() == null) {
            line("Transactions", Cells.number(summary.transactions()));
        } else {
            driven();
        }
        if (summary.driver().limited()) {
            line(
                    "Driver",
                    "LIMITED THE LOAD, so the server may do more. "
                            + summary.driver().reason());
        }
        text.append(IncidentsText.render(summary));
    }

    private void driven() {
        Percentiles latency = summary.latencyMillis();
        line(
                "Latency",
                "p50 " + Cells.millis(latency.p50()) + ", p99 " + Cells.millis(latency.p99()) + ", p99.99 "
                        + Cells.millis(latency.p9999()) + ", max " + Cells.millis(latency.max()));
        String dropped = requireNonNullElse(summary.dropped(), 0L) == 0
                ? ""
                : ", " + Cells.number(summary.dropped()) + " never started because the server was too far behind";
        line(
                "Transactions",
                Cells.number(summary.transactions()) + " done, " + Cells.number(summary.errors()) + " failed, "
                        + Cells.number(summary.retries()) + " retried" + dropped
                        + (requireNonNullElse(summary.unknownOutcomes(), 0L) == 0
                                ? ""
                                : ", " + Cells.number(summary.unknownOutcomes()) + " of unknown outcome"));
        Summary.Upkeep upkeep = summary.upkeep();
        if (upkeep != null) {
            long rows = upkeep.rowsDeleted().values().stream()
                    .mapToLong(Long::longValue)
                    .sum();
            line(
                    "Upkeep",
                    Format.count(upkeep.transactions(), "more transaction") + " deleted "
                            + Format.count(rows, "old row")
                            + ", in " + Format.millis(upkeep.busySeconds() * 1000)
                            + (upkeep.errors() == 0 ? "" : "; " + upkeep.errors() + " failed"));
        }
    }

    private void growth() {
        Summary.Space space = summary.space();
        double share = requireNonNullElse(space.measuredShare(), 1.0);
        if (space.liveGrowthBytes() != null && space.bloatGrowthBytes() != null) {
            line(
                    "Growth",
                    Cells.change(space.liveGrowthBytes()) + " of live data, " + Cells.change(space.bloatGrowthBytes())
                            + " of bloat"
                            + (share < 0.95
                                    ? ", in the " + Format.percent(share) + " of the data that could be measured"
                                    : ""));
        }
        String parts = space.growthBytes().entrySet().stream()
                .filter(part -> part.getValue() != 0)
                .map(part -> Cells.change(part.getValue()) + " "
                        + part.getKey().replace('_', ' ').replace("toast", "TOAST"))
                .collect(Collectors.joining(", "));
        if (!parts.isEmpty()) {
            line("By part", parts);
        }
        Summary.PerTransaction each = summary.perTransaction();
        List<String> costs = new ArrayList<>();
        Optional.ofNullable(each.liveBytes()).ifPresent(bytes -> costs.add(Cells.bytes(Math.round(bytes)) + " live"));
        Optional.ofNullable(each.bloatBytes()).ifPresent(bytes -> costs.add(Cells.bytes(Math.round(bytes)) + " bloat"));
        Optional.ofNullable(each.walBytes()).ifPresent(bytes -> costs.add(Cells.bytes(bytes) + " WAL"));
        Optional.ofNullable(each.diskWriteBytes()).ifPresent(bytes -> costs.add(Cells.bytes(bytes) + " written"));
        Optional.ofNullable(each.serverCpuMicros())
                .ifPresent(micros -> costs.add(Cells.millis(micros / 1000) + " CPU"));
        if (!costs.isEmpty()) {
            line("Each costs", String.join(", ", costs));
        }
    }

    private void unavailable() {
        if (!summary.unavailable().isEmpty()) {
            text.append('\n');
        }
        String label = "Not measured";
        for (Summary.Unavailable missing : summary.unavailable()) {
            line(label, missing.what() + ". " + missing.remedy());
            label = "";
        }
    }

    private void server() {
        Long start = summary.space().startBytes();
        Long end = summary.space().endBytes();
        line(
                "Size",
                start == null || end == null
                        ? Cells.UNKNOWN
                        : Cells.bytes(start) + " at the start, " + Cells.bytes(end) + " at the end ("
                                + Cells.change(end - start) + ")");
        growth();
        Long wal = summary.wal().bytes();
        line(
                "WAL",
                wal == null || summary.seconds() == 0
                        ? Cells.bytes(wal)
                        : Cells.bytes(wal) + ", " + Cells.bytes(wal / summary.seconds()) + " a second");
        line(
                "Checkpoints",
                Cells.number(summary.checkpoints().timed()) + " timed, "
                        + Cells.number(summary.checkpoints().requested()) + " requested");
        line(
                "Autovacuums",
                Cells.number(summary.autovacuums())
                        + (requireNonNullElse(summary.cancelledAutovacuums(), 0L) == 0
                                ? ""
                                : ", and " + summary.cancelledAutovacuums() + " cancelled"));
        if (!summary.waits().isEmpty()) {
            line(
                    "Waits",
                    summary.waits().stream()
                            .limit(MAX_WAITS)
                            .map(wait -> Format.percent(wait.share()) + " " + wait.name())
                            .collect(Collectors.joining(", ")));
        }
        ConsistencyView consistency = summary.consistency();
        if (consistency == null && summary.remark() != null && summary.errors() != null) {
            line("Data", "not checked");
        } else if (consistency != null) {
            line("Data", ConsistencyText.headline(consistency));
            consistency.checks().stream()
                    .filter(Consistency.Check::failed)
                    .forEach(check -> line("", ConsistencyText.failure(check)));
        }
    }

    private void tables() {
        TextTable types = new TextTable("lrrrrrr", "Transaction", "Count", "Failed", "p50", "p99", "p99.99", "Max");
        for (Summary.TransactionType type : summary.transactionTypes()) {
            Percentiles latency = type.latencyMillis();
            types.row(
                    type.type(),
                    Cells.number(type.transactions()),
                    Cells.number(type.errors()),
                    Cells.millis(latency.p50()),
                    Cells.millis(latency.p99()),
                    Cells.millis(latency.p9999()),
                    Cells.millis(latency.max()));
        }
        text.append(StepsText.render(summary.steps()));
        if (!summary.transactionTypes().isEmpty() && summary.steps().isEmpty()) {
            text.append('\n').append(types.render(""));
        }
        Optional.ofNullable(summary.fidelity()).map(FidelityText::render).ifPresent(text::append);
        text.append(StatementsText.render(summary.statements()));
        TextTable relations =
                new TextTable("lrrrrr", "Largest relations", "Size", "Growth", "Bloat", "Dead rows", "Autovacuums");
        summary.relations().stream().limit(MAX_RELATIONS).forEach(relation -> {
            relations.row(
                    relation.name(),
                    Cells.bytes(relation.bytes()),
                    Cells.change(relation.bytes() - relation.startBytes()),
                    Cells.bytes(relation.bloatBytes()),
                    Cells.number(relation.deadRows()),
                    Cells.number(relation.autovacuums()));
            if (relation.toastDeadRows() != null) {
                relations.row(
                        "  its TOAST",
                        "",
                        "",
                        "",
                        Cells.number(relation.toastDeadRows()),
                        Cells.number(relation.toastAutovacuums()));
            }
        });
        if (!summary.relations().isEmpty()) {
            text.append('\n').append(relations.render(""));
        }
        Optional.ofNullable(summary.cluster()).map(ClusterText::render).ifPresent(text::append);
    }

    private void line(String label, String value) {
        text.append(Labels.line(label, value));
    }
}
