package io.pgsoak.app.cli;

import io.pgsoak.config.Durations;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.analyze.FormatHints;
import io.pgsoak.report.analyze.input.DecimalStyle;
import io.pgsoak.report.analyze.input.TimeColumn;
import io.pgsoak.report.analyze.input.ValueKind;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags of {@code analyze} that say what a file leaves open. */
final class HintOptions {
    @Option(
            names = "--time-column",
            paramLabel = "COLUMN",
            order = 1,
            description = "The name or number (from 1) of a table's column of times.")
    private @Nullable String timeColumn;

    @Option(names = "--rate-column", paramLabel = "COLUMN", order = 2, description = "The same for its rates.")
    private @Nullable String rateColumn;

    @Option(
            names = "--time-unit",
            paramLabel = "UNIT",
            order = 3,
            description =
                    "What elapsed times count: us, ms, s, min or h; or d for a spreadsheet's day numbers. Default: as the header says, or s.")
    private @Nullable String timeUnit;

    @Option(
            names = "--rate-unit",
            paramLabel = "UNIT",
            order = 4,
            description = "Transactions a second or a minute, their count in the interval, or their running total.")
    private @Nullable String rateUnit;

    @Option(names = "--decimal", paramLabel = "MARK", order = 5, description = "The mark for decimals: point or comma.")
    private @Nullable String decimal;

    @Option(
            names = "--date-order",
            paramLabel = "ORDER",
            order = 6,
            description = "For dates like 01/02/2026: dmy or mdy.")
    private @Nullable String dateOrder;

    @Option(
            names = "--interval",
            paramLabel = "TIME",
            order = 7,
            description = "The refresh rate of a HammerDB log that has no times. Default: 10s.")
    private @Nullable String interval;

    FormatHints hints() {
        return new FormatHints(
                timeColumn,
                rateColumn,
                choice("--time-unit", timeUnit, List.of(TimeColumn.Unit.values())),
                choice("--rate-unit", rateUnit, List.of(ValueKind.values())),
                choice("--decimal", decimal, List.of(DecimalStyle.POINT, DecimalStyle.COMMA)),
                choice("--date-order", dateOrder, List.of(TimeColumn.DateOrder.values())),
                interval == null ? null : interval(interval));
    }

    private static Duration interval(String text) {
        return Durations.parse(text)
                .filter(value -> value.toSeconds() >= 1 && value.toDays() < 1)
                .orElseThrow(() -> SoakException.badInput(
                        "--interval cannot be " + Format.quote(text) + ".",
                        "It must be a duration with its unit, such as 10s, of a second or more and under a day."));
    }

    private static <T extends Labelled> @Nullable T choice(String flag, @Nullable String given, List<T> choices) {
        if (given == null) {
            return null;
        }
        return choices.stream()
                .filter(choice -> choice.label().equalsIgnoreCase(given))
                .findFirst()
                .orElseThrow(() -> SoakException.badInput(
                        flag + " cannot be " + Format.quote(given) + ".",
                        "It must be " + choices.stream().map(Labelled::label).collect(Collectors.joining(" or "))
                                + "."));
    }
}
