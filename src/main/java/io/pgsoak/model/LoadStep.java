package io.pgsoak.model;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A part of a run with a load of its own, as the event that begins it tells. It lasts until the next begins.
 *
 * @param number from 1
 * @param fromSecond how much load the run had done before it
 * @param plannedSeconds the most that it lasts; null for the last one, and for an untimed step
 * @param untimed whether it is one piece of work, such as an index build, and so has no throughput to judge
 */
public record LoadStep(
        int number,
        String name,
        Instant at,
        long fromSecond,
        @Nullable Long plannedSeconds,
        boolean untimed,
        @Nullable Pace pace) {
    /** No run has more. */
    public static final int MAX = 1000;

    /** The figure's name begins with the type of transaction. */
    private static final String WANTED = ".rowsPerSecond";

    /** The rows that transactions of one type are to write beside the clients' load. */
    public record Pace(String type, double rowsPerSecond, int rowsEach) {
        public double transactionsPerSecond() {
            return rowsPerSecond / rowsEach;
        }
    }

    public static LoadStep of(Event began) {
        Map<String, Double> figures = began.figures();
        Double planned = figures.get("plannedSeconds");
        return new LoadStep(
                figures.getOrDefault("number", 1.0).intValue(),
                began.subject(),
                began.at(),
                figures.getOrDefault("fromSecond", 0.0).longValue(),
                planned == null ? null : planned.longValue(),
                figures.containsKey("chore"),
                figures.entrySet().stream()
                        .filter(figure -> figure.getKey().endsWith(WANTED))
                        .map(figure -> new Pace(
                                figure.getKey().replace(WANTED, ""),
                                figure.getValue(),
                                figures.getOrDefault("rowsEach", 1.0).intValue()))
                        .findFirst()
                        .orElse(null));
    }

    public Event toEvent(String text) {
        Map<String, Double> figures =
                new HashMap<>(Map.of("number", (double) number, "fromSecond", (double) fromSecond));
        if (plannedSeconds != null) {
            figures.put("plannedSeconds", plannedSeconds.doubleValue());
        }
        if (untimed) {
            figures.put("chore", 1.0);
        }
        if (pace != null) {
            figures.put(pace.type + WANTED, pace.rowsPerSecond);
            figures.put("rowsEach", (double) pace.rowsEach);
        }
        return new Event(Event.Kind.STEP_BEGAN, at, null, name, text, figures);
    }
}
