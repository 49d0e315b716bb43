package io.pgsoak.experiment;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.compare.CompareOptions;
import io.pgsoak.run.SlicedLoad;
import io.pgsoak.run.control.StopSignal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does the rounds of a matrix of slices. */
final class SliceRunner {
    private static final Logger LOG = LoggerFactory.getLogger(SliceRunner.class);

    /** The first round after a start has so much more warm-up for each cell, in which the JVM compiles the driver. */
    private static final Duration TO_COMPILE = Duration.ofSeconds(2);

    private final Slices plan;
    private final ExperimentState state;
    private final StepDataProvider dataProvider;
    private final Random random = new Random();
    private final List<SliceRound> rounds;
    private boolean compiled;

    SliceRunner(Slices plan, ExperimentState state, StepDataProvider dataProvider) {
        this.plan = plan;
        this.state = state;
        this.dataProvider = dataProvider;
        rounds = new ArrayList<>(state.rounds(plan.fingerprint()));
    }

    ExperimentReport execute(StopSignal stop, CompareOptions options) throws InterruptedException {
        String error = null;
        try {
            // A server that an earlier pgsoak left stopped goes first.
            dataProvider.removeCells(plan.cells().size());
            while (plan.ending(rounds) == null) {
                rounds.add(stop.unlessRequested(this::round));
                state.keepRounds(plan.fingerprint(), rounds);
                LOG.info(
                        "Round {} is done.{}",
                        rounds.size(),
                        plan.compare(rounds, options)
                                .map(so -> " So far: " + so.conclusion())
                                .orElse(""));
            }
            dataProvider.clearAll(List.of());
        } catch (StopSignal.Stopped e) {
            LOG.info("The experiment is left unfinished. The same command resumes it.");
        } catch (SoakException e) {
            error = Format.oneLine(e.problem() + " " + e.hint());
        } finally {
            dataProvider.removeCells(plan.cells().size());
        }
        return ExperimentReport.ofSlices(state.id(), plan, rounds, options, error);
    }

    private SliceRound round() throws InterruptedException {
        List<PlannedRun> cells = plan.outline();
        for (PlannedRun cell : cells) {
            dataProvider.loadTemplate(cell);
        }
        Stopwatch clock = Stopwatch.createStarted();
        Map<Integer, SlicedLoad> loads = new TreeMap<>();
        try {
            // Which server is made first is left to chance too.
            long seed = random.nextLong() >>> 16;
            for (int cell : shuffled()) {
                PlannedRun step = cells.get(cell);
                try {
                    loads.put(cell, new SlicedLoad(step.config(), dataProvider.provideCell(step, cell), seed));
                } catch (SoakException e) {
                    throw Variant.about(step.variant().label(), e);
                }
            }
            takeTurns(
                    loads,
                    plan.keys()
                            .warmUp()
                            .plus(compiled ? Duration.ZERO : TO_COMPILE)
                            .multipliedBy(cells.size()));
            compiled = true;
            for (SlicedLoad load : loads.values()) {
                load.beginCounting();
            }
            int slices = takeTurns(loads, plan.countedTime(clock.elapsed()));
            List<SlicedLoad.Totals> totals = new ArrayList<>();
            for (SlicedLoad load : loads.values()) {
                totals.add(requireWork(load.totals(), cells.get(totals.size()).variant()));
            }
            close(loads);
            return new SliceRound((double) clock.elapsed().toMillis() / 1000, slices, totals);
        } finally {
            close(loads);
        }
    }

    /** Gives each a slice, in a new order each time, and returns how often. */
    private int takeTurns(Map<Integer, SlicedLoad> loads, Duration time) throws InterruptedException {
        int turns = 0;
        for (Stopwatch clock = Stopwatch.createStarted(); clock.elapsed().compareTo(time) < 0; turns++) {
            for (int cell : shuffled()) {
                requireNonNull(loads.get(cell)).slice(plan.keys().length());
            }
        }
        return turns;
    }

    private List<Integer> shuffled() {
        List<Integer> order =
                IntStream.range(0, plan.cells().size()).boxed().collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(order, random);
        return order;
    }

    private static SlicedLoad.Totals requireWork(SlicedLoad.Totals totals, Variant cell) {
        if (totals.transactions() <= totals.errors()) {
            throw SoakException.unable(
                    totals.errors() == 0
                            ? "No transaction finished in a round of " + cell.label() + "."
                            : "Most transactions failed in " + cell.label() + ": " + totals.lastError(),
                    "Try that cell with 'pgsoak run'.");
        }
        return totals;
    }

    private static void close(Map<Integer, SlicedLoad> loads) {
        loads.values().forEach(SlicedLoad::close);
        loads.clear();
    }
}
