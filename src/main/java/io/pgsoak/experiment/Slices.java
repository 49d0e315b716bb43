package io.pgsoak.experiment;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Comparators;
import io.pgsoak.config.Allowed;
import io.pgsoak.config.Config;
import io.pgsoak.config.ConfigGroup;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.load.Workloads;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Texts;
import io.pgsoak.report.compare.CompareOptions;
import io.pgsoak.report.compare.ComparedMeasure;
import io.pgsoak.report.compare.ComparedRun;
import io.pgsoak.report.compare.Comparer;
import io.pgsoak.report.compare.Comparison;
import io.pgsoak.report.compare.Side;
import io.pgsoak.run.SlicedLoad;
import io.pgsoak.sample.host.Machine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A matrix whose cells take turns in short slices. A round has new servers, and is the unit of the analysis, so that what
 * makes two like servers differ is part of the noise. It has no steps, since none of it is a run.
 */
record Slices(List<Variant> cells, Keys keys, Duration limit) implements Plan {
    private static final int MAX_CELLS = 8;

    /** Where servers start quickly, the time is cut into so many rounds. */
    private static final int ROUNDS = 25;

    /** It goes on for so many, even if the time is up. */
    private static final int MIN_ROUNDS = 3;

    private static final Pattern BACKGROUND =
            Pattern.compile("vacuum|checkpoint|wal_size|bgwriter|full_page_writes|fillfactor|tableOptions");

    /**
     * Those under {@code experiment.slices}.
     *
     * @param warmUp the load that each server gets before its slices count
     * @param precision half the width of the interval at which it stops
     */
    record Keys(
            @Allowed(min = "50ms", max = "1m") Duration length,
            @Allowed(min = "0s", max = "1h", or = "0") Duration warmUp,
            @Allowed(min = "0%", max = "100%") double precision) {}

    static Slices of(List<Variant> cells, Experiment.Keys keys, ConfigGroup group) {
        require(cells.size() <= MAX_CELLS, "more than " + MAX_CELLS + " cells, whose servers would all be up at once");
        require(
                keys.repeats() == null,
                "experiment.repeats: they go on until the interval is narrow enough, or workload.duration is over");
        require(keys.data() != Experiment.Data.SAME, "experiment.data set to same: each round has fresh copies");
        require(!keys.profile(), "experiment.profile");
        Duration limit = cells.get(0).config().load().duration();
        for (Variant cell : cells) {
            Config config = cell.config();
            LoadConfig load = config.load();
            require(
                    config.target().url() == null,
                    "target.url: pgsoak can hold only its private servers still while another has its turn");
            require(
                    load.duration() != null && load.duration().equals(limit),
                    "workload.transactions, or a workload.duration that is forever or differs between cells");
            require(
                    !config.schedule().setsRates()
                            && config.schedule().actions().isEmpty(),
                    "a schedule");
            require(config.ageing().age() == null, "workload.age");
            require(config.scale().drivers() == 0, "several drivers");
            require(load.terminals() == null || !load.terminals().think(), "terminals that key in or think");
            require(
                    config.masked().path("limits").valueStream().allMatch(JsonNode::isNull),
                    "limits, which are for runs");
            require(
                    Workloads.of(config)
                            .filter(workload ->
                                    workload.mix(0, load.clients()).stages().isEmpty())
                            .isPresent(),
                    "the workload " + load.type());
        }
        return new Slices(cells, group.group("slices").bind(Keys.class), requireNonNull(limit));
    }

    @Override
    public Optional<PlannedRun> next(List<StepResult> results) {
        return Optional.empty();
    }

    /** One for each cell, so that it is checked and given data as a step is. */
    @Override
    public List<PlannedRun> outline() {
        return cells.stream()
                .map(cell -> new PlannedRun(cell, 1, PlannedRun.Start.FRESH))
                .toList();
    }

    String describeLength() {
        return "slices of " + sliceLength() + " in " + Format.count(cells.size(), "cell") + ", for up to "
                + Format.duration(limit) + " in all";
    }

    /** Rounds count only under the keys that they were made with. */
    String fingerprint() {
        return Texts.sha256(keys.length + " " + keys.warmUp
                        + outline().stream().map(PlannedRun::fingerprint).toList())
                .substring(0, 16);
    }

    /** For how long a round is to count slices, once it has taken so long to begin. No more than half of it goes to that. */
    Duration countedTime(Duration overhead) {
        return Comparators.max(limit.dividedBy(ROUNDS).minus(overhead), overhead);
    }

    SlicesResult result(List<SliceRound> rounds) {
        SlicesResult.Ending ended = ending(rounds);
        int pairs = rounds.stream().mapToInt(SliceRound::slices).sum();
        return new SlicesResult(
                ended,
                seconds(rounds),
                rounds.size(),
                pairs,
                (double) keys.length.toMillis() / 1000,
                "Each cell had " + Format.count(pairs, "slice") + " of " + sliceLength() + ", in "
                        + Format.count(rounds.size(), "round") + " and "
                        + Format.seconds(seconds(rounds)) + "."
                        + (ended == null
                                ? ""
                                : ended == SlicesResult.Ending.TIME
                                        ? " Then the time was up."
                                        : " Then the interval was within " + Format.percent(keys.precision)
                                                + " either way."),
                rounds.stream()
                        .map(round -> round.cells().stream()
                                .map(SlicedLoad.Totals::tps)
                                .toList())
                        .toList());
    }

    /** Empty before the second round. */
    Optional<Comparison> compare(List<SliceRound> rounds, CompareOptions options) {
        if (rounds.size() < 2) {
            return Optional.empty();
        }
        List<Side> sides = new ArrayList<>();
        JsonNode host = Machine.describe(Optional.empty());
        for (Variant cell : cells) {
            int index = sides.size();
            ObjectNode configuration = cell.config().masked();
            Map<String, String> settings = Secrets.maskSettings(Workloads.serverSettings(cell.config()));
            sides.add(new Side(
                    cell.label(),
                    rounds.stream()
                            .map(round -> ComparedRun.ofSlices(
                                    round.figures(index),
                                    round.cells().get(index).serverVersion(),
                                    configuration,
                                    settings,
                                    host))
                            .toList()));
        }
        return Optional.of(Comparer.compare(sides, options.forSlices(!isTimeUp(rounds))));
    }

    List<String> warnings(List<SliceRound> rounds) {
        List<String> warnings = new ArrayList<>();
        List<String> background = cells.stream()
                .flatMap(cell -> cell.keys().keySet().stream())
                .filter(BACKGROUND.asPredicate())
                .distinct()
                .toList();
        if (!background.isEmpty()) {
            warnings.add(
                    "The cells differ in " + Format.list(background)
                            + ", which takes minutes to show. A server of slices does not live that long: compare whole runs, with experiment.mode set to runs.");
        }
        for (int cell = 0; cell < cells.size(); cell++) {
            int index = cell;
            long errors = rounds.stream()
                    .mapToLong(round -> round.cells().get(index).errors())
                    .sum();
            if (errors > 0) {
                warnings.add(Format.count(errors, "transaction") + " failed in "
                        + cells.get(cell).label() + ", and did not count as throughput.");
            }
        }
        return warnings;
    }

    SlicesResult.@Nullable Ending ending(List<SliceRound> rounds) {
        if (isTimeUp(rounds)) {
            return SlicesResult.Ending.TIME;
        }
        return compare(rounds, CompareOptions.NONE).filter(this::isPrecise).isPresent()
                ? SlicesResult.Ending.PRECISION
                : null;
    }

    /** It is, once another round would not fit. */
    private boolean isTimeUp(List<SliceRound> rounds) {
        return rounds.size() >= MIN_ROUNDS
                && seconds(rounds) * (rounds.size() + 1) / rounds.size() > (double) limit.toSeconds();
    }

    private boolean isPrecise(Comparison comparison) {
        boolean fixed = cells.stream()
                .allMatch(cell -> cell.config().load().rate() != null
                        && Objects.equals(
                                cell.config().load().rate(),
                                cells.get(0).config().load().rate()));
        boolean met = comparison.measures().stream()
                .filter(row -> row.name() == ComparedMeasure.THROUGHPUT)
                .flatMap(row -> row.values().stream().skip(1))
                .allMatch(value -> value.finding() == Comparison.Finding.NOT_JUDGED);
        return comparison.measures().stream()
                .filter(row -> row.name() == (fixed || met ? ComparedMeasure.P99 : ComparedMeasure.THROUGHPUT))
                .flatMap(row -> row.values().stream().skip(1))
                .allMatch(value -> value.changeLow() != null
                        && value.changeHigh() != null
                        && Math.log1p(value.changeHigh()) - Math.log1p(value.changeLow()) <= 2 * keys.precision + 1e-9);
    }

    private String sliceLength() {
        return Format.millis((double) keys.length.toMillis());
    }

    private static double seconds(List<SliceRound> rounds) {
        return rounds.stream().mapToDouble(SliceRound::seconds).sum();
    }

    private static void require(boolean condition, String what) {
        if (!condition) {
            throw SoakException.badInput(
                    "Slices cannot have " + what + ".", "Leave that out, or set experiment.mode to runs.");
        }
    }
}
