package io.pgsoak.load.pgbench;

import io.pgsoak.load.pgbench.script.ScriptCommand;
import io.pgsoak.load.workload.AgeRules;
import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.SourceFigures;
import io.pgsoak.postgres.Sql;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Ages the data of pgbench's scripts. The rows of the user's own are copied, and the built-in ones get their history. */
record ScriptAgeing(PgbenchConfig config, String schema, Workload workload) implements AgeRules {
    private static final double HISTORY_ROW_BYTES = 52;
    private static final double BRANCH_ROOM_BYTES = 300e3;
    private static final long ROWS_A_STATEMENT = 500_000;
    private static final double BYTES_A_SECOND = 15e6;
    /** A twin's figures leave out its indexes. */
    private static final double WITH_INDEXES = 1.6;

    /** A comparison with the time of day, or with a time that is counted from it. */
    private static final Pattern BY_CLOCK = Pattern.compile(
            "(?is)\\bwhere\\b.*[<>]=?[\\s(]*(now\\s*\\(|(clock|statement|transaction)_timestamp\\b|current_(timestamp|date)\\b|localtimestamp\\b)");

    private static final Pattern DELETE = Pattern.compile("(?i)\\bdelete\\b");

    @Override
    public Optional<Mix> replay(long dataSeed, int clients) {
        return Optional.of(workload.mix(dataSeed, clients));
    }

    @Override
    public Optional<BulkWriter> writer() {
        return config.isAllBuiltIn() ? Optional.of(this::addHistory) : Optional.empty();
    }

    @Override
    public Optional<Volume> volume(double transactions, double rate) {
        SourceFigures source = config.source();
        if (source == null && !config.isAllBuiltIn()) {
            return Optional.empty();
        }
        double bytes = source == null
                ? writingShare() * (transactions * HISTORY_ROW_BYTES + config.scale() * BRANCH_ROOM_BYTES)
                : WITH_INDEXES
                        * transactions
                        / source.transactions()
                        / source.seconds()
                        * source.tables().stream()
                                .filter(table -> table.inserts() > 1.1 * table.deletes())
                                .mapToDouble(table -> Math.max(0, table.growthBytes()))
                                .sum();
        return Optional.of(new Volume(bytes, bytes / BYTES_A_SECOND));
    }

    @Override
    public boolean purgesByClock(String table) {
        Pattern named = Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(table) + "(?!\\w)");
        return purges().anyMatch(statement -> named.matcher(statement).find());
    }

    @Override
    public boolean deletesFrom(String table) {
        Pattern named = Pattern.compile("(?i)\\bdelete\\s+from\\s+(only\\s+)?(\\S+\\.)?\"?"
                + Pattern.quote(table.replace("\"", "\"\"")) + "(?!\\w)");
        return deletes().anyMatch(statement -> named.matcher(statement).find());
    }

    @Override
    public List<String> shortfalls() {
        return purges().findAny().isEmpty()
                ? List.of()
                : List.of(
                        "A script deletes by the time of day, which ageing cannot hasten. The replay's rows are all new, and will expire together.");
    }

    private Stream<String> purges() {
        return deletes().filter(sql -> BY_CLOCK.matcher(sql).find());
    }

    /** A twin's are left out: they go by the numbers of rows, and begin at once. */
    private Stream<String> deletes() {
        return config.parts().stream()
                .filter(part -> config.source() == null)
                .flatMap(part -> part.script().steps().stream())
                .flatMap(step -> step instanceof ScriptCommand.Send send
                        ? Stream.of(send.sql().parameterized())
                        : Stream.empty())
                .filter(sql -> DELETE.matcher(sql).find());
    }

    /** Each amount is booked to an account and then taken back, so that the balances still add up. */
    private void addHistory(Bulk bulk) {
        long pairs = Math.round(writingShare() * (double) bulk.transactions() / 2);
        for (long done = 0; done < pairs; done += ROWS_A_STATEMENT / 2) {
            long more = Math.min(ROWS_A_STATEMENT / 2, pairs - done);
            bulk.handle()
                    .createUpdate(
                            "INSERT INTO " + Sql.identifier(schema)
                                    + ".pgbench_history SELECT tid, bid, aid, unnest(ARRAY[delta, -delta]), now() FROM (SELECT ceil(random() * 10 * :scale) AS tid, ceil(random() * :scale) AS bid, ceil(random() * 100000 * :scale) AS aid, floor(random() * 5001)::int AS delta FROM generate_series(1, :pairs)) drawn")
                    .bind("scale", config.scale())
                    .bind("pairs", more)
                    .execute();
            bulk.advance((double) (done + more) / (double) pairs, 2 * (double) more / writingShare());
        }
    }

    private double writingShare() {
        return config.parts().stream()
                        .filter(part -> !part.onlyReads())
                        .mapToDouble(PgbenchConfig.Part::weight)
                        .sum()
                / config.parts().stream()
                        .mapToDouble(PgbenchConfig.Part::weight)
                        .sum();
    }
}
