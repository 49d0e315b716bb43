package io.pgsoak.load.age;

import io.pgsoak.load.workload.AgeRules;
import io.pgsoak.model.Format;
import io.pgsoak.postgres.SqlStates;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.JdbiException;

/** The bulk writer for tables that pgsoak did not design. It copies the rows of all that grow side by side, parents first. */
final class RowCopier implements AgeRules.BulkWriter {
    private static final long ROWS_A_ROUND = 100_000;
    private static final double ENOUGH = 0.9;
    /** With fewer rows than this, chance alone makes a fifth of a difference. */
    private static final long FEW_MODELS = 25;

    private final MeasuredGrowth growth;
    private final Map<TableRef, Long> wanted;
    private final Shortfalls shortfalls;
    private final Map<Long, TableCopy> copies = new LinkedHashMap<>();
    private final Set<TableRef> seen = new HashSet<>();
    private final Set<TableRef> failed = new HashSet<>();

    /** Takes those of the growing tables that may be copied, with the rows that they gained. */
    RowCopier(MeasuredGrowth growth, Map<TableRef, Long> wanted, Shortfalls shortfalls) {
        this.growth = growth;
        this.wanted = wanted;
        this.shortfalls = shortfalls;
    }

    @Override
    public void write(AgeRules.Bulk bulk) {
        wanted.keySet().forEach(table -> prepare(bulk, table));
        long models = copies.values().stream().mapToLong(TableCopy::modelCount).sum();
        long all = (long) Math.ceil(growth.times());
        long step = Math.max(1, ROWS_A_ROUND / Math.max(1, models));
        Map<TableCopy, Double> spans = new HashMap<>();
        for (long done = 0; models > 0 && done < all; done += step) {
            long after = done;
            long last = Math.min(all, done + step);
            for (TableCopy copy : copies.values()) {
                attempt(copy.shape().table(), () -> {
                    if (spans.containsKey(copy)) {
                        copy.copy(after, last, spans.get(copy));
                    } else {
                        spans.put(copy, begin(copy, last, (double) bulk.transactions() / bulk.rate()));
                    }
                });
            }
            bulk.advance(
                    (double) last / (double) all,
                    (double) bulk.transactions() * (double) (last - after) / (double) all);
        }
        copies.values().forEach(copy -> copy.finish(growth.first(), growth.last()));
        copies.values().forEach(this::judge);
    }

    Map<TableRef, Long> added() {
        return copies.values().stream()
                .collect(Collectors.toMap(copy -> copy.shape().table(), TableCopy::added));
    }

    private void prepare(AgeRules.Bulk bulk, TableRef table) {
        Long rows = wanted.get(table);
        if (rows == null || !seen.add(table)) {
            return;
        }
        TableShape shape = TableShape.read(bulk.handle(), table);
        shape.references().forEach(reference -> prepare(bulk, reference.parent()));
        TableCopy copy = new TableCopy(bulk.handle(), shape, growth.times());
        attempt(table, () -> copy.prepare(rows, growth.first(), growth.last(), copies));
        copies.put(table.oid(), copy);
    }

    /** Writes the oldest copies, and returns how far back their times could go. */
    private double begin(TableCopy copy, long last, double seconds) {
        try {
            copy.copy(0, last, seconds);
            return seconds;
        } catch (JdbiException e) {
            if (!SqlStates.of(e).equals(SqlStates.CHECK_VIOLATION)) {
                throw e;
            }
            copy.copy(0, last, 0);
            shortfalls.add(
                    copy.shape().table(),
                    "No partition or check of it allows times so far back, so all its new rows have today's.");
            return 0;
        }
    }

    /** A statement that the table refuses changes nothing, and is the last for that table. */
    private void attempt(TableRef table, Runnable work) {
        if (!failed.contains(table) && !shortfalls.attempt(table, "Its rows cannot be copied.", work)) {
            failed.add(table);
        }
    }

    private void judge(TableCopy copy) {
        TableRef table = copy.shape().table();
        double expected = Math.floor(growth.times() * (double) wanted.getOrDefault(table, 0L));
        List<String> sentences = new ArrayList<>();
        if ((double) copy.added() < ENOUGH * expected) {
            sentences.add("It got " + Format.number((double) copy.added())
                    + " rows in bulk, where its growth calls for " + Format.number(expected)
                    + (failed.contains(table) ? "." : ": the other keys were taken."));
        }
        if (copy.added() > 0 && !copy.shape().triggers().isEmpty()) {
            sentences.add(
                    "Its triggers did not fire for the rows that it got in bulk, so totals that they keep leave those out.");
        }
        if (wanted.getOrDefault(table, 0L) < FEW_MODELS) {
            sentences.add("The replay added only " + Format.count(wanted.getOrDefault(table, 0L), "row")
                    + " to it, so its growth is rough. Raise workload.ageReplay.");
        }
        sentences.forEach(sentence -> shortfalls.add(table, sentence));
    }
}
