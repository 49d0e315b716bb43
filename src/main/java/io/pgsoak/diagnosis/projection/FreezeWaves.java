package io.pgsoak.diagnosis.projection;

import static java.util.Objects.requireNonNull;

import io.pgsoak.model.RelationNames;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Gathers the simulated freezes of single tables into those that come together. */
final class FreezeWaves {
    private static final int MAX_KEPT = 100;
    /** Two belong together if less than this share of the time so far, or these seconds, lie between them. */
    private static final double GAP_SHARE = 0.02;

    private static final double GAP_SECONDS = 180;

    private final List<List<Job>> waves = new ArrayList<>();
    private final Set<SimulatedTable> inLast = new HashSet<>();
    private double lastEnded;
    private boolean full;

    void add(Job job, double ended) {
        boolean joins = !waves.isEmpty()
                && job.began - lastEnded <= Math.max(GAP_SECONDS, GAP_SHARE * job.began)
                && !inLast.contains(job.table);
        full |= !joins && waves.size() == MAX_KEPT;
        if (full) {
            return;
        }
        if (!joins) {
            waves.add(new ArrayList<>());
            inLast.clear();
        }
        waves.get(waves.size() - 1).add(job);
        inLast.add(job.table);
        lastEnded = ended;
    }

    /** The first ones, oldest first. Takes the seconds of load that the run had done. */
    List<Projection.Freeze> list(double from) {
        return waves.stream()
                .map(jobs -> {
                    Job largest = Collections.max(jobs, Comparator.comparingDouble(job -> job.readBytes));
                    return new Projection.Freeze(
                            Math.round(from
                                    + jobs.stream()
                                            .mapToDouble(job -> job.began)
                                            .min()
                                            .orElseThrow()),
                            requireNonNull(largest.freezing),
                            jobs.stream()
                                    .filter(job -> !RelationNames.isToast(job.table.model.name()))
                                    .mapToLong(job -> job.table.model.copies())
                                    .sum(),
                            largest.table.model.name(),
                            jobs.stream()
                                    .mapToDouble(job -> job.seconds(1, job.began))
                                    .sum(),
                            Math.round(jobs.stream()
                                    .mapToDouble(job -> job.readBytes)
                                    .sum()),
                            Math.round(jobs.stream()
                                    .mapToDouble(job -> job.writtenBytes)
                                    .sum()));
                })
                .sorted(Comparator.comparingLong(Projection.Freeze::seconds))
                .toList();
    }
}
