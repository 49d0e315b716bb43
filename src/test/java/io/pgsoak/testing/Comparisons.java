package io.pgsoak.testing;

import io.pgsoak.model.Consistency;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.report.compare.CompareOptions;
import io.pgsoak.report.compare.ComparedRun;
import io.pgsoak.report.compare.Comparer;
import io.pgsoak.report.compare.Comparison;
import io.pgsoak.report.compare.Side;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Comparisons of simulated runs. */
public final class Comparisons {
    public static final String NOTE = "Moved canarydb to <b>new</b> disks | @ops";
    public static final String FAULT = "The SQL 'LOCK canarytable' begins.";

    private Comparisons() {}

    /** At a fixed rate, each side with one more client and as many times the latency. The last has a note and a fault. */
    public static Comparison of(Path directory, String... labels) throws IOException {
        List<Side> sides = new ArrayList<>();
        for (String label : labels) {
            int clients = sides.size() + 1;
            try (Simulation run = new Simulation(
                    Files.createDirectory(directory.resolve("side" + clients)),
                    "workload.rate=100",
                    "workload.clients=" + clients)) {
                if (clients == labels.length) {
                    run.event(Event.of(Event.Kind.NOTE, Simulation.START, "operator", NOTE))
                            .event(Event.of(Event.Kind.SCHEDULED, Simulation.START.plusSeconds(1), "line 1", FAULT))
                            .event(Event.of(
                                    Event.Kind.SERVER_RESTARTED, Simulation.START, "server", "canaryhost restarted."));
                }
                // The WAL comes in one burst, which leaves its interval very wide.
                run.play(
                        60,
                        (at, second) -> Simulation.tick(at, 100, 2000L * clients),
                        second -> List.of(new Reading(Metric.WAL_BYTES.of(), second < 30 ? 0 : 1e7 * clients)));
                run.finish(new Consistency(List.of()));
                sides.add(new Side(label, List.of(run.read(ComparedRun::of))));
            }
        }
        return Comparer.compare(sides, CompareOptions.parse(List.of("5%"), List.of()));
    }
}
