package io.pgsoak.experiment;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Every variant once, and that a number of times. Each round goes the other way than the one before, so that a machine
 * which slowly changes its speed favours none.
 */
record Rounds(List<Variant> variants, int repeats, PlannedRun.Start first, PlannedRun.Start later) implements Plan {
    @Override
    public Optional<PlannedRun> next(List<StepResult> results) {
        return results.size() < variants.size() * repeats ? Optional.of(step(results.size())) : Optional.empty();
    }

    @Override
    public List<PlannedRun> outline() {
        return IntStream.range(0, variants.size() * repeats)
                .mapToObj(this::step)
                .toList();
    }

    private PlannedRun step(int index) {
        int round = index / variants.size();
        int place = index % variants.size();
        return new PlannedRun(
                variants.get(round % 2 == 0 ? place : variants.size() - 1 - place),
                round + 1,
                index == 0 ? first : later);
    }
}
