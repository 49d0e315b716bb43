package io.pgsoak.report.export;

import io.pgsoak.model.Alert;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.Percentiles;
import io.pgsoak.report.Summary;

/** The lists of a summary as tables. */
final class SummaryTables {
    private SummaryTables() {}

    static void write(Summary summary, ExportTables exportTables) {
        alerts(summary, exportTables);
        relations(summary, exportTables);
        transactionTypes(summary, exportTables);
    }

    private static void alerts(Summary summary, ExportTables exportTables) {
        ExportTables.Rows rows = exportTables.table(
                "alerts",
                "name",
                "subject",
                "cause",
                "severity",
                "fired_at",
                "resolved_at",
                "evidence",
                "advice",
                "root_name",
                "root_subject",
                "began_at");
        for (AlertView alert : summary.alerts()) {
            Alert.Id root = alert.root();
            rows.add(
                    alert.name(),
                    alert.subject(),
                    alert.cause(),
                    alert.severity(),
                    alert.firedAt(),
                    alert.resolvedAt(),
                    alert.evidence(),
                    alert.advice(),
                    root == null ? null : root.name(),
                    root == null ? null : root.subject(),
                    alert.beganAt());
        }
    }

    private static void relations(Summary summary, ExportTables exportTables) {
        ExportTables.Rows rows = exportTables.table(
                "relations",
                "relation",
                "kind",
                "start_bytes",
                "end_bytes",
                "live_bytes",
                "bloat_bytes",
                "bloat_method",
                "bloat_age_seconds",
                "live_rows",
                "dead_rows",
                "hot_ratio",
                "autovacuums",
                "unexplained_bytes",
                "toast_dead_rows",
                "toast_autovacuums");
        for (Summary.Relation relation : summary.relations()) {
            rows.add(
                    relation.name(),
                    relation.kind(),
                    relation.startBytes(),
                    relation.bytes(),
                    relation.liveBytes(),
                    relation.bloatBytes(),
                    relation.bloatMethod(),
                    relation.bloatAgeSeconds(),
                    relation.liveRows(),
                    relation.deadRows(),
                    relation.hotShare(),
                    relation.autovacuums(),
                    relation.unexplainedBytes(),
                    relation.toastDeadRows(),
                    relation.toastAutovacuums());
        }
    }

    private static void transactionTypes(Summary summary, ExportTables exportTables) {
        ExportTables.Rows rows = exportTables.table(
                "transaction_types",
                "type",
                "transactions",
                "rolled_back",
                "errors",
                "retries",
                "p50_ms",
                "p95_ms",
                "p99_ms",
                "p999_ms",
                "p9999_ms",
                "max_ms");
        for (Summary.TransactionType type : summary.transactionTypes()) {
            Percentiles millis = type.latencyMillis();
            rows.add(
                    type.type(),
                    type.transactions(),
                    type.rolledBack(),
                    type.errors(),
                    type.retries(),
                    millis.p50(),
                    millis.p95(),
                    millis.p99(),
                    millis.p999(),
                    millis.p9999(),
                    millis.max());
        }
    }
}
