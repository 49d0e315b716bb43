package io.pgsoak.model;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What a database did while it was captured, which its twin is held against. Rates are for each second.
 *
 * @param transactions the rate of the twin's scripts that stands for the captured load
 * @param scale the share of the source's rows that the twin has
 * @param settings the server's that matter to vacuum and WAL, in their base units
 */
public record SourceFigures(
        double seconds,
        double transactions,
        double scale,
        double walBytes,
        List<Table> tables,
        List<Statement> notReproduced,
        Map<String, String> settings) {
    /** These are all that a file can set on the private server. Some others would run commands. */
    public static final Pattern SETTINGS = Pattern.compile(
            "autovacuum(_(?!worker_slots)[a-z_]+)?|vacuum_[a-z_]+|maintenance_work_mem|checkpoint_(timeout|completion_target)"
                    + "|(max|min)_wal_size|wal_(level|compression|log_hints)|max_wal_senders|full_page_writes|synchronous_commit|default_toast_compression");

    /** Those that every version has are kept even at their built-in values, which the private server would not leave alone. */
    private static final Set<String> ALWAYS = Set.of(
            "autovacuum_naptime",
            "checkpoint_timeout",
            "max_wal_size",
            "maintenance_work_mem",
            "autovacuum",
            "autovacuum_vacuum_cost_delay",
            "autovacuum_vacuum_cost_limit",
            "autovacuum_vacuum_scale_factor",
            "autovacuum_vacuum_threshold",
            "autovacuum_max_workers",
            "full_page_writes",
            "wal_compression",
            "wal_level",
            "wal_log_hints");

    public static final int MAX_TABLES = 100;
    public static final int MAX_STATEMENTS = 200;

    /**
     * A table that was written, with its partitions and TOAST.
     *
     * @param growthBytes over the whole capture
     * @param batch the most rows that one statement writes
     */
    public record Table(
            String name,
            double inserts,
            double updates,
            double hotUpdates,
            double deletes,
            long bytes,
            long growthBytes,
            double batch) {}

    /**
     * One that the twin does not run.
     *
     * @param share of the WAL that all statements wrote
     * @param standIn whether plain statements write its rows instead
     */
    public record Statement(String sql, double share, boolean standIn, String reason) {}

    /** Whether a private server that stands in for another takes this setting of it, given whether that has changed it. */
    public static boolean isCopied(String name, boolean changed) {
        return SETTINGS.matcher(name).matches() && (changed || ALWAYS.contains(name));
    }

    /** Takes the name of the file, for messages. */
    public static SourceFigures parse(String file, String json) {
        try {
            SourceFigures figures = JsonMapper.builder()
                    .enable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                    .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
                    .build()
                    .readValue(json, SourceFigures.class);
            if (figures != null
                    && figures.seconds > 0
                    && figures.transactions > 0
                    && figures.scale > 0
                    && figures.tables.size() <= MAX_TABLES
                    && figures.notReproduced.size() <= MAX_STATEMENTS) {
                figures.settings.forEach((name, value) -> {
                    if (!SETTINGS.matcher(name).matches() || !value.matches("[\\w.+-]{1,30}")) {
                        throw wrong(file, Format.quote(name + " = " + value) + " is no setting of vacuum or WAL");
                    }
                });
                return figures;
            }
            throw wrong(
                    file,
                    "its seconds, transactions and scale must be above 0, with at most " + MAX_TABLES + " tables and "
                            + MAX_STATEMENTS + " statements");
        } catch (JsonProcessingException e) {
            throw wrong(
                    file,
                    (e.getLocation() == null ? "" : "line " + e.getLocation().getLineNr() + ": ")
                            + Format.oneLine(e.getOriginalMessage()));
        }
    }

    public String toJson() {
        return new ObjectMapper().valueToTree(this).toPrettyString() + "\n";
    }

    private static SoakException wrong(String file, String what) {
        return SoakException.badInput(
                Format.quote(file) + ", which workload.source names, is not as 'pgsoak capture' writes it: " + what
                        + ".",
                "Restore it, or capture again.");
    }
}
