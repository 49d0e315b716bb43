package io.pgsoak.sample.server;

import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SourceFigures;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import io.pgsoak.sample.TrendInterval;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What a twin writes to each table, and once what its source did. */
public final class TwinSampler extends Sampler {
    private static final List<String> WRITES = List.of("inserted", "updated", "deleted");

    private final SourceFigures source;
    private final boolean loadedNow;
    private final double rowsCaptured;
    private @Nullable Double rowsAtFirst;
    /** A table's size says something of the twin only for as long as the source was watched. */
    private boolean sizing;

    /** Takes whether the data was loaded for this run, and whether the run is resumed. */
    public TwinSampler(SourceFigures source, Duration window, boolean loadedNow, boolean resumed) {
        super("twin", new TrendInterval(window), Option.SETTLES);
        this.source = source;
        this.loadedNow = loadedNow;
        sizing = !resumed;
        rowsCaptured = source.seconds()
                * source.tables().stream()
                        .mapToDouble(table -> table.inserts() + table.updates() + table.deletes())
                        .sum();
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        List<QueryRow> rows = connection.rows(
                "twin_tables",
                Map.of(
                        "names",
                        source.tables().stream().map(SourceFigures.Table::name).collect(Collectors.joining("\1")),
                        "sized",
                        sizing));
        double written = rows.stream()
                .flatMapToDouble(row -> WRITES.stream().mapToDouble(row::whole))
                .sum();
        if (rowsAtFirst == null) {
            announce(connection, readings);
            rowsAtFirst = written;
        }
        for (QueryRow row : rows) {
            Stream.concat(WRITES.stream(), Stream.of("hot_updated"))
                    .forEach(change -> readings.add(Metric.TWIN_ROWS.of(row.text("name"), change), row.number(change)));
            readings.add(Metric.TWIN_SIZE_BYTES.of(row.text("name")), row.number("bytes"));
        }
        if (sizing) {
            double share = Math.max(0, written - rowsAtFirst) / rowsCaptured;
            readings.add(Metric.TWIN_WRITTEN_RATIO.of(), share);
            sizing = share < 1;
        }
    }

    private void announce(SamplerConnection connection, Readings readings) {
        for (QueryRow setting : connection.rows(
                "twin_settings",
                Map.of(
                        "names",
                        String.join(" ", source.settings().keySet()),
                        "values",
                        String.join(" ", source.settings().values())))) {
            readings.event(
                    Event.Kind.SOURCE_SETTING,
                    setting.text("name"),
                    setting.text("name") + " is " + setting.text("here") + ", and was " + setting.text("there")
                            + " in the source.");
        }
        tell(
                readings,
                Event.Kind.SOURCE_LOAD,
                "source",
                "The source was captured for " + Format.seconds(source.seconds()) + ".",
                Map.of(
                        "seconds",
                        source.seconds(),
                        "transactions",
                        source.transactions(),
                        "scale",
                        source.scale(),
                        "walBytes",
                        source.walBytes(),
                        "loadedNow",
                        loadedNow ? 1.0 : 0));
        for (SourceFigures.Table table : source.tables()) {
            tell(
                    readings,
                    Event.Kind.SOURCE_TABLE,
                    table.name(),
                    "The source wrote " + Format.number(table.inserts() + table.updates() + table.deletes())
                            + " rows of " + table.name() + " a second.",
                    Map.of(
                            "inserted",
                            table.inserts(),
                            "updated",
                            table.updates(),
                            "hot_updated",
                            table.hotUpdates(),
                            "deleted",
                            table.deletes(),
                            "bytes",
                            (double) table.bytes(),
                            "growthBytes",
                            (double) table.growthBytes(),
                            "batch",
                            table.batch()));
        }
        for (SourceFigures.Statement statement : source.notReproduced()) {
            tell(
                    readings,
                    Event.Kind.SOURCE_STATEMENT,
                    statement.reason(),
                    statement.sql(),
                    Map.of("share", statement.share(), "standIn", statement.standIn() ? 1.0 : 0));
        }
    }

    private static void tell(
            Readings readings, Event.Kind kind, String subject, String text, Map<String, Double> figures) {
        readings.event(new Event(kind, readings.now(), null, subject, text, figures));
    }
}
