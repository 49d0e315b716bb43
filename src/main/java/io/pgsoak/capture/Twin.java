package io.pgsoak.capture;

import io.pgsoak.capture.data.TwinLeaf;
import io.pgsoak.capture.data.TwinTable;
import io.pgsoak.capture.data.TwinTables;
import io.pgsoak.capture.load.TwinLoad;
import io.pgsoak.capture.source.Observation;
import io.pgsoak.capture.source.SchemaDump;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.model.SourceFigures;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Comparator;
import java.util.TreeMap;
import java.util.function.LongToDoubleFunction;
import java.util.stream.Collectors;

/** A capture, worked out. */
record Twin(Observation seen, SchemaDump dump, TwinTables tables, TwinLoad load, double scale) {

    /** The scripts that are run each second. */
    double rate() {
        return Math.max(
                LoadConfig.MIN_RATE,
                rounded((double) load.scripts().stream()
                                .mapToLong(TwinLoad.Script::count)
                                .sum()
                        / seen.seconds()));
    }

    SourceFigures figures() {
        return new SourceFigures(
                rounded(seen.seconds()),
                rate(),
                scale,
                rounded(seen.walBytes() / seen.seconds()),
                tables.written().stream()
                        .sorted(Comparator.comparingLong(
                                table -> -table.writes().rows()))
                        .limit(SourceFigures.MAX_TABLES)
                        .map(this::figures)
                        .toList(),
                load.notReproduced().stream()
                        .limit(SourceFigures.MAX_STATEMENTS)
                        .map(statement -> new SourceFigures.Statement(
                                statement.sql(), rounded(statement.share()), statement.standIn(), statement.reason()))
                        .toList(),
                seen.settings().stream()
                        .filter(setting -> SourceFigures.isCopied(setting.name(), !setting.stock()))
                        .collect(Collectors.toMap(
                                Observation.Setting::name,
                                Observation.Setting::value,
                                (one, other) -> one,
                                TreeMap::new)));
    }

    private SourceFigures.Table figures(TwinTable table) {
        Observation.Writes writes = table.writes();
        LongToDoubleFunction rate = rows -> rounded((double) rows / seen.seconds());
        return new SourceFigures.Table(
                table.name(),
                rate.applyAsDouble(writes.inserted()),
                rate.applyAsDouble(writes.updated()),
                rate.applyAsDouble(writes.hotUpdated()),
                rate.applyAsDouble(writes.deleted()),
                table.leaves().stream().mapToLong(leaf -> leaf.size().bytes()).sum(),
                table.leaves().stream().mapToLong(TwinLeaf::growthBytes).sum(),
                rounded(load.batches().getOrDefault(table, 1.0)));
    }

    private static double rounded(double number) {
        return new BigDecimal(number, new MathContext(5)).doubleValue();
    }
}
