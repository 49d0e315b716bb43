package io.pgsoak.sample.space;

import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.IdKind;
import io.pgsoak.model.Metric;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * The freezes that the age of the server's oldest transaction id does not show: those for multixacts, and those of a table
 * with a limit of its own.
 */
final class TableFreezes {
    /** A freeze for multixacts comes to all tables at once. */
    private static final int MAX_EVENTS = 200;

    private TableFreezes() {}

    /** Makes an event of each that lies between the tables' last two rows. */
    static void announce(List<Relation> tables, Instant from, Readings readings) {
        tables.stream()
                .flatMap(table -> Stream.of(IdKind.values())
                        .map(ids -> freezes(table, ids, from, readings.now()))
                        .max(Comparator.comparingInt(List::size))
                        .orElseThrow()
                        .stream())
                .limit(MAX_EVENTS)
                .forEach(readings::event);
    }

    /** Reads how far the nearest table is from a limit of its own. */
    static void readDue(List<Relation> tables, Readings readings) {
        for (IdKind ids : IdKind.values()) {
            ToDoubleFunction<Relation> left = table -> Math.max(0, limit(table.row, ids) - age(table.row, ids));
            tables.stream()
                    .filter(table -> hasOwnLimit(table.row, ids))
                    .min(Comparator.comparingDouble(left))
                    .ifPresent(table -> readings.add(
                            Metric.FREEZE_DUE_IDS.of(table.name(), ids.label()), left.applyAsDouble(table)));
        }
    }

    /** A table that a freeze leaves past its limit is frozen again at once, so each of its autovacuums is one. */
    private static List<Event> freezes(Relation table, IdKind ids, Instant from, Instant now) {
        QueryRow row = table.row;
        QueryRow last = table.previous().orElse(row);
        String oldest = ids.label() + "_oldest";
        // Ids wrap around in 32 bits.
        int advanced = (int) (row.whole(oldest) - last.whole(oldest));
        double peak = age(row, ids) + advanced;
        double limit = limit(row, ids);
        boolean own = hasOwnLimit(row, ids);
        boolean byHand = row.whole("file") != last.whole("file") || table.rise("vacuums") > 0;
        if (byHand || peak <= limit || (ids == IdKind.TRANSACTION && !own)) {
            return List.of();
        }
        boolean stillDue = age(row, ids) > limit;
        long count = stillDue ? (age(last, ids) > limit || advanced > 0 ? table.rise("autovacuums") : 0) : 1;
        return Collections.nCopies(
                (int) count,
                new Event(
                        Event.Kind.FREEZE,
                        from,
                        now,
                        table.name(),
                        table.name() + " was frozen to prevent wraparound, at " + (own ? "its own " : "")
                                + ids.setting()
                                + " of " + Format.number(limit) + "."
                                + (stillDue
                                        ? " Its age is still " + Format.number(age(row, ids))
                                                + ", so it is due again. Give it a lower "
                                                + ids.setting().replace("max", "min") + "."
                                        : ""),
                        Map.of(ids == IdKind.TRANSACTION ? "peakAgeXids" : "peakAgeMultixacts", peak)));
    }

    private static double age(QueryRow row, IdKind ids) {
        return (double) row.whole(ids.label() + "_own_age");
    }

    static boolean hasOwnLimit(Relation table) {
        return Stream.of(IdKind.values()).anyMatch(ids -> hasOwnLimit(table.row, ids));
    }

    /** An option can only lower the setting. */
    private static boolean hasOwnLimit(QueryRow row, IdKind ids) {
        Double option = row.number(ids.label() + "_option");
        return option != null && option < (double) row.whole(ids.label() + "_setting");
    }

    private static double limit(QueryRow row, IdKind ids) {
        return (double) row.whole(ids.label() + (hasOwnLimit(row, ids) ? "_option" : "_setting"));
    }
}
