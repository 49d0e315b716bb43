package io.pgsoak.experiment;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.pgsoak.config.Allowed;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Measures the peak, and then narrows in on the highest rate that holds, with a trial at each. */
final class RateSearch implements Plan {
    /** Until a rate holds, each is this much lower than the last. The answer may be a hundredth of the peak. */
    private static final double DESCENT = 4;

    /** A short run would get a quicker autovacuum and more checkpoints than the soak that it is to stand for. */
    static final Map<String, String> STOCK_INTERVALS =
            Map.of("autovacuum_naptime", "1min", "checkpoint_timeout", "5min");

    private final Variant base;
    private final PlannedRun.Start start;
    private final Keys keys;

    /** Those under {@code experiment.search}. */
    record Keys(
            @Allowed(min = "1s", max = "1d") Duration peakDuration,
            @Allowed(min = "1%", max = "100%") double precision,
            @Allowed(min = "1", max = "50") int trials,

            @Allowed(min = "" + LoadConfig.MIN_RATE, max = "" + LoadConfig.MAX_RATE) @Nullable
            Double firstRate) {}

    /**
     * What the results so far say.
     *
     * @param peakTps null until it is measured
     * @param held the highest trial that held
     * @param broke the lowest that did not
     */
    record Bracket(
            @Nullable Double peakTps,
            @Nullable StepResult held,
            @Nullable StepResult broke) {}

    RateSearch(Variant base, PlannedRun.Start start, Keys keys) {
        if (base.config().load().duration() == null || base.config().schedule().setsRates()) {
            throw SoakException.badInput(
                    "A search needs trials of a set length, each at one rate.",
                    "Set workload.duration to the length of a trial, and take any rates out of the schedule.");
        }
        LoadConfig.Terminals terminals = base.config().load().terminals();
        if (terminals != null && terminals.think()) {
            throw SoakException.badInput(
                    "A search sets the rate, but terminals that key in or think set their own.",
                    "Set workload.keyingTime and workload.thinkTime to 0, or sweep workload.terminals.");
        }
        this.base = base.unlessSet(STOCK_INTERVALS);
        this.start = start;
        this.keys = keys;
    }

    @Override
    public Optional<PlannedRun> next(List<StepResult> results) {
        if (results.isEmpty()) {
            return Optional.of(peak());
        }
        if (results.size() > keys.trials || !results.stream().allMatch(RateSearch::isEvidence)) {
            return Optional.empty();
        }
        Bracket bracket = bracket(results);
        double high = bracket.broke == null ? requireNonNull(bracket.peakTps) : rateOf(bracket.broke);
        double rate;
        if (bracket.held != null) {
            rate = Math.sqrt(rateOf(bracket.held) * high);
        } else if (bracket.broke != null) {
            rate = high / DESCENT;
        } else {
            rate = keys.firstRate != null && keys.firstRate < high ? keys.firstRate : high / 2;
        }
        boolean narrow = bracket.held != null && high <= rateOf(bracket.held) * (1 + keys.precision);
        return narrow || rate < LoadConfig.MIN_RATE ? Optional.empty() : Optional.of(trial(rate, results.size()));
    }

    @Override
    public List<PlannedRun> outline() {
        PlannedRun unknown = new PlannedRun(new Variant("trial", Map.of(), base.config()), 1, start);
        return Stream.concat(Stream.of(peak()), Collections.nCopies(keys.trials, unknown).stream())
                .toList();
    }

    @Override
    public StepResult read(PlannedRun step, RunHistory history) {
        StepResult result = StepResult.of(step, history);
        return result.error() != null || isEvidence(result)
                ? result
                : StepResult.failed(
                        step,
                        "Run " + history.run().id() + " was stopped before it could show whether its rate holds.");
    }

    double precision() {
        return keys.precision;
    }

    /** A trial that an operator ended early has not shown that its rate holds. */
    static boolean isEvidence(StepResult result) {
        StepResult.Measured measured = result.measured();
        return measured != null
                && (measured.summary().state() == Run.State.FINISHED
                        || measured.summary().verdict() == Verdict.Answer.UNSUSTAINABLE);
    }

    static Bracket bracket(List<StepResult> results) {
        Double peak = null;
        StepResult held = null;
        StepResult broke = null;
        // Each trial lies between the two before it that matter, so the later one is always the closer.
        for (StepResult result :
                results.stream().takeWhile(RateSearch::isEvidence).toList()) {
            StepResult.Measured measured = requireNonNull(result.measured());
            if (peak == null) {
                peak = measured.summary().throughput().tps();
            } else if (measured.weakness() == null) {
                held = result;
            } else {
                broke = result;
            }
        }
        return new Bracket(peak, held, broke);
    }

    static double rateOf(StepResult trial) {
        return requireNonNull(trial.step().config().load().rate());
    }

    private PlannedRun peak() {
        return new PlannedRun(
                base.with(
                        "peak",
                        Map.of(
                                "workload.rate",
                                NullNode.instance,
                                "workload.duration",
                                TextNode.valueOf(Math.max(1, keys.peakDuration.toSeconds()) + "s"))),
                1,
                start);
    }

    private PlannedRun trial(double rate, int number) {
        String rounded = BigDecimal.valueOf(rate)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
        return new PlannedRun(
                base.with(
                        "trial " + number + " at " + rounded + " tps"
                                + base.config()
                                        .capturedRate()
                                        .describe(rate)
                                        .map(times -> ", " + times)
                                        .orElse(""),
                        Map.of("workload.rate", TextNode.valueOf(rounded))),
                1,
                start);
    }
}
