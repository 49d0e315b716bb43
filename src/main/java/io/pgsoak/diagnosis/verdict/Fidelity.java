package io.pgsoak.diagnosis.verdict;

import io.pgsoak.history.Bucket;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SourceFigures;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a twin has written, against its source. The twin's rates are for as many transactions a second as were captured.
 *
 * @param multiple the run's throughput, as a multiple of the captured one
 * @param walBytes a second
 * @param settings a sentence for each that the target does not share with the source
 */
public record Fidelity(
        double multiple,
        List<Table> tables,
        Figure walBytes,
        List<SourceFigures.Statement> notReproduced,
        List<String> settings) {
    static final double TOLERANCE = 0.25;
    /** A few rows, a few hundredths of a share and a few pages are chance. */
    private static final double CHANCE_ROWS = 5;

    private static final double CHANCE_SHARE = 0.05;
    private static final double CHANCE_BYTES = 512 << 10;
    private static final double MIN_UPDATES = 50;

    /**
     * One figure of both.
     *
     * @param off whether they differ by more than the tolerance; null where that cannot be told
     */
    public record Figure(
            @Nullable Double source,
            @Nullable Double twin,
            @Nullable Boolean off) {
        static final Figure NONE = new Figure(null, null, false);

        static Figure of(double source, double twin, double chance) {
            return Double.isFinite(twin)
                    ? new Figure(source, twin, Math.abs(twin - source) > Math.max(TOLERANCE * source, chance))
                    : new Figure(source, null, null);
        }

        Figure unjudged() {
            return new Figure(source, twin, null);
        }

        public boolean differs() {
            return Objects.equals(off, true);
        }
    }

    /**
     * A table, with its partitions and TOAST.
     *
     * @param bytes after as many writes as were captured; the source's is what its size and growth then would come to
     */
    public record Table(String table, Figure inserts, Figure updates, Figure hotShare, Figure deletes, Figure bytes) {}

    /** Empty unless the run is of a twin. */
    public static Optional<Fidelity> of(Evidence run) {
        return run.events(Event.Kind.SOURCE_LOAD).stream().findFirst().map(load -> {
            double seconds = run.transactions() / figure(load, "transactions");
            double multiple = seconds / (double) Math.max(1, run.elapsed().toSeconds());
            Figure wal = Figure.of(
                    figure(load, "walBytes"),
                    run.has(Metric.WAL_BYTES) ? run.total(Metric.WAL_BYTES) / seconds : Double.NaN,
                    0);
            // How many changes to a page share one image of it depends on the rate and on the size of the data.
            boolean alike = Math.abs(multiple - 1) <= TOLERANCE && figure(load, "scale") == 1;
            return new Fidelity(
                    multiple,
                    once(run, Event.Kind.SOURCE_TABLE)
                            .map(table -> table(run, load, table, seconds))
                            .toList(),
                    alike ? wal : wal.unjudged(),
                    once(run, Event.Kind.SOURCE_STATEMENT)
                            .map(event -> new SourceFigures.Statement(
                                    event.text(),
                                    figure(event, "share"),
                                    figure(event, "standIn") > 0,
                                    event.subject()))
                            .toList(),
                    once(run, Event.Kind.SOURCE_SETTING).map(Event::text).toList());
        });
    }

    /** A run that is resumed says it all again. */
    private static Stream<Event> once(Evidence run, Event.Kind kind) {
        Set<List<String>> seen = new HashSet<>();
        return run.events(kind).stream().filter(event -> seen.add(List.of(event.subject(), event.text())));
    }

    private static Table table(Evidence run, Event load, Event source, double seconds) {
        String name = source.subject();
        ToDoubleFunction<String> rows = change -> run.totals()
                .get(Metric.TWIN_ROWS.of(name, change))
                .map(Bucket::sum)
                .orElse(Double.NaN);
        Function<String, Figure> rate = change -> Figure.of(
                figure(source, change),
                rows.applyAsDouble(change) / seconds,
                (CHANCE_ROWS + (figure(source, change) > 0 ? figure(source, "batch") : 0)) / seconds);
        Figure hot = Figure.of(
                figure(source, "hot_updated") / figure(source, "updated"),
                rows.applyAsDouble("hot_updated") / rows.applyAsDouble("updated"),
                CHANCE_SHARE);
        double updates = Math.min(rows.applyAsDouble("updated"), figure(source, "updated") * figure(load, "seconds"));
        return new Table(
                name,
                rate.apply("inserted"),
                rate.apply("updated"),
                figure(source, "updated") == 0 ? Figure.NONE : updates < MIN_UPDATES ? hot.unjudged() : hot,
                rate.apply("deleted"),
                size(run, load, source));
    }

    /** Data that earlier runs have worked on is held to the source's growth alone. */
    private static Figure size(Evidence run, Event load, Event source) {
        Optional<Bucket> twin = run.totals().get(Metric.TWIN_SIZE_BYTES.of(source.subject()));
        double atFirst = figure(load, "loadedNow") > 0 || twin.isEmpty()
                ? figure(source, "bytes") * figure(load, "scale")
                : twin.get().first();
        double share = run.totals()
                .get(Metric.TWIN_WRITTEN_RATIO.of())
                .map(Bucket::last)
                .orElse(0.0);
        return Figure.of(
                atFirst + Math.max(0, figure(source, "growthBytes")) * share,
                twin.map(Bucket::last).orElse(Double.NaN),
                CHANCE_BYTES);
    }

    private static double figure(Event event, String name) {
        return event.figures().getOrDefault(name, 0.0);
    }
}
