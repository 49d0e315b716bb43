package io.pgsoak.experiment;

import static java.util.Objects.requireNonNull;

import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.detect.SettingAdvice;
import io.pgsoak.model.Format;
import io.pgsoak.model.SettingAccess;
import io.pgsoak.model.SettingChange;
import io.pgsoak.postgres.Sql;
import io.pgsoak.report.text.Paragraph;
import java.util.Optional;
import java.util.stream.Collectors;

/** The files of SQL that apply a tuning's changes and take them back. What is not proved is only a comment in them. */
public record TuningSql(String apply, String undo) {
    /** A file that begins like this may be replaced. */
    private static final String MARK = "-- pgsoak tune";

    /** Takes an experiment whose plan is a tuning. */
    public static TuningSql of(Experiment experiment, ExperimentReport report) {
        TunedServer server = ((Tuning) experiment.plan()).server;
        TuningResult result = requireNonNull(report.tuning());
        StringBuilder apply =
                new StringBuilder(MARK + ": experiment " + report.id() + "\n--\n" + comment(report.conclusion()));
        TuningText.evidence(result).forEach(paragraph -> apply.append("--\n").append(comment(paragraph)));
        ExperimentTables.figures(result).ifPresent(sheet -> apply.append("--\n").append(commented(sheet.render())));
        report.warnings().forEach(warning -> apply.append("--\n").append(comment("Warning: " + warning)));
        return new TuningSql(
                apply + statements(server, result, false),
                MARK + ": takes back the changes of experiment " + report.id() + "\n"
                        + statements(server, result, true));
    }

    private static String statements(TunedServer server, TuningResult result, boolean undo) {
        if (result.changes().isEmpty()) {
            return "";
        }
        SettingAccess access = server.conditions.access();
        Config config = server.base.config();
        StringBuilder sql = new StringBuilder(
                "\n" + comment("Run this with psql -v ON_ERROR_STOP=1 -f, outside of a transaction."));
        if (result.changes().stream()
                .anyMatch(change -> server.unqualified(change).isPresent())) {
            sql.append(comment("Tables are looked for on your search path, and then where pgsoak loads them."))
                    .append(
                            "SELECT set_config('search_path', concat_ws(', ', nullif(current_setting('search_path'), ''), quote_ident("
                                    + Sql.literal(config.target().schema()) + ")), false) AS search_path;\n");
        }
        boolean reload = false;
        for (SettingChange change : result.changes()) {
            sql.append('\n').append(undo ? "" : comment(change.reason()));
            if (change.table() != null) {
                SettingChange named = server.unqualified(change).map(change::on).orElse(change);
                sql.append(undo ? named.undoSql() : named.sql()).append('\n');
                continue;
            }
            Optional<String> byHand = SettingAdvice.withoutSql(access, undo ? change.reversed() : change);
            reload |= byHand.isEmpty();
            sql.append(byHand.map(TuningSql::comment)
                    .orElseGet(() -> (access.isPermitted(change.setting()) ? "" : comment("This takes a superuser."))
                            + (change.restart() ? comment("It takes effect when the server is restarted.") : "")
                            + (undo ? change.undoSql() : change.sql()) + "\n"));
        }
        sql.append(reload ? "\n" + SettingChange.RELOAD + "\n" : "");
        return result.proved()
                ? sql.toString()
                : "\n" + comment("This was tried, and is not proved:") + commented(sql.toString());
    }

    private static String comment(String sentences) {
        return commented(Paragraph.of("", Format.oneLine(sentences)));
    }

    private static String commented(String text) {
        return text.lines().map(line -> ("-- " + line).stripTrailing() + "\n").collect(Collectors.joining());
    }
}
