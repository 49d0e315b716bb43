package io.pgsoak.report.text;

import io.pgsoak.model.Format;
import io.pgsoak.report.Percentiles;
import io.pgsoak.report.StepReport;
import io.pgsoak.report.Summary;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The summary's tables on the steps of a run. */
final class StepsText {
    private StepsText() {}

    static String render(List<StepReport> steps) {
        return steps.isEmpty() ? "" : "\n" + String.join("\n", load(steps), latency(steps), server(steps), cost(steps));
    }

    private static String load(List<StepReport> steps) {
        TextTable table = new TextTable(
                "lrrrrrr", "Step", "Time", "Operations", "A second", "Variation", "Rows a second", "Paced");
        for (StepReport step : steps) {
            Summary.Rows rows = step.rows();
            StepReport.Pace pace = step.pace();
            table.row(
                    step.name(),
                    Cells.seconds(step.seconds()),
                    Cells.number(step.operations()),
                    Cells.number(step.operationsPerSecond()),
                    Optional.ofNullable(step.cv()).map(Format::percent).orElse(Cells.UNKNOWN),
                    Cells.number(rows == null ? null : rows.perSecond()),
                    pace == null
                            ? Cells.UNKNOWN
                            : Cells.number(pace.achievedRowsPerSecond()) + " of "
                                    + Cells.number(pace.wantedRowsPerSecond()));
        }
        return table.render("");
    }

    private static String latency(List<StepReport> steps) {
        TextTable table = new TextTable("llrrrrr", "Latency in", "Of", "Count", "Failed", "p50", "p99", "Max");
        for (StepReport step : steps) {
            for (Summary.TransactionType type : step.transactionTypes()) {
                row(table, step, type.type(), type.transactions(), type.errors(), type.latencyMillis());
            }
            Summary.Upkeep upkeep = step.upkeep();
            if (upkeep != null && upkeep.transactions() + upkeep.errors() > 0) {
                row(table, step, "upkeep", upkeep.transactions(), upkeep.errors(), upkeep.latencyMillis());
            }
        }
        return table.render("");
    }

    private static void row(
            TextTable table, StepReport step, String type, long count, long errors, Percentiles millis) {
        table.row(
                step.name(),
                type,
                Cells.number(count),
                Cells.number(errors),
                Cells.millis(millis.p50()),
                Cells.millis(millis.p99()),
                Cells.millis(millis.max()));
    }

    private static String server(List<StepReport> steps) {
        TextTable table = new TextTable(
                "lrrrrrrr",
                "After",
                "Tables",
                "Indexes",
                "Database",
                "WAL",
                "Buffers: checkpointer",
                "bgwriter",
                "backends");
        for (StepReport step : steps) {
            table.row(
                    step.name(),
                    Cells.bytes(step.sizes().tableBytes()),
                    Cells.bytes(step.sizes().indexBytes()),
                    Cells.bytes(step.sizes().databaseBytes()),
                    Cells.bytes(step.cost().walBytes()),
                    Cells.number(step.buffers().written().get("checkpointer")),
                    Cells.number(step.buffers().written().get("bgwriter")),
                    Cells.number(step.buffers().written().get("backend")));
        }
        return table.render("");
    }

    private static String cost(List<StepReport> steps) {
        TextTable table = new TextTable("lrrrr", "Each operation in", "Server CPU", "WAL", "From disk", "Written");
        for (StepReport step : steps) {
            StepReport.Cost each = step.perOperation();
            table.row(
                    step.name(),
                    micros(each.serverCpuMicros()),
                    Cells.bytes(each.walBytes()),
                    Cells.bytes(each.diskReadBytes()),
                    Cells.bytes(each.diskWriteBytes()));
        }
        return table.render("");
    }

    private static String micros(@Nullable Double micros) {
        return Cells.millis(micros == null ? null : micros / 1000);
    }
}
