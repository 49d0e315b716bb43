package io.pgsoak.report.compare;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Run;
import io.pgsoak.report.Json;
import io.pgsoak.report.RunListing;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.compare.Comparison.Difference;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A run in a list, with the server's settings and the load in which it may differ from the others there. */
public final class ListedRun {
    private static final ObjectMapper MAPPER = new ObjectMapper();
    private static final String SETTING = "setting ";
    private static final String WORKLOAD = "workload";

    private final RunListing listing;
    private final ComparedRun setup;

    public ListedRun(RunHistory history) {
        Run.Setup stored = history.run().setup();
        listing = RunListing.of(Summarizer.summarize(history));
        Map<String, String> settings = new LinkedHashMap<>();
        Json.read(stored.manifest())
                .at("/server/settings")
                .forEachEntry((name, value) -> settings.put(name, value.asText()));
        ObjectNode load = MAPPER.createObjectNode()
                .set(WORKLOAD, Json.read(stored.configuration()).get(WORKLOAD));
        // The list has each run's length.
        load.withObjectProperty(WORKLOAD).remove("duration");
        setup = ComparedRun.ofSlices(Map.of(), stored.serverVersion(), load, settings, MAPPER.createObjectNode());
    }

    public boolean hasEnded() {
        return listing.state() != Run.State.RUNNING;
    }

    /** Their lines, in the same order. */
    public static List<RunListing> listings(List<ListedRun> runs) {
        List<Column> columns =
                Differences.between(runs.stream()
                                .map(run -> new Side(run.listing.id(), List.of(run.setup)))
                                .toList())
                        .stream()
                        .filter(difference -> differsWhereKnown(difference, runs))
                        // The list describes the load anyway, so the server comes first.
                        .sorted(Comparator.comparing(
                                difference -> difference.what().startsWith(WORKLOAD)))
                        .map(Column::new)
                        .toList();
        return IntStream.range(0, runs.size())
                .mapToObj(row -> runs.get(row).listing.with(settings(columns, row)))
                .toList();
    }

    /** Where all can be shown, they have one order in every line. */
    private static List<RunListing.Setting> settings(List<Column> columns, int row) {
        Comparator<Column> telling = Comparator.<Column, Boolean>comparing(column -> column.isAsInNeighbours(row))
                .thenComparingInt(column -> column.runsWithValueOf(row));
        return (columns.size() <= RunListing.SHOWN
                        ? columns.stream()
                        : columns.stream().sorted(telling))
                .map(column -> new RunListing.Setting(
                        column.name, column.values.get(row).orElse(null)))
                .toList();
    }

    /** That a run was stored before there was some key is no difference. */
    private static boolean differsWhereKnown(Difference difference, List<ListedRun> runs) {
        List<String> path = Splitter.on('.').splitToList(difference.what());
        return IntStream.range(0, runs.size())
                        .filter(row -> !path.get(0).equals(WORKLOAD)
                                || runs.get(row).setup.setting(WORKLOAD).has(path.get(1)))
                        .mapToObj(row -> Optional.ofNullable(difference.values().get(row)))
                        .distinct()
                        .count()
                > 1;
    }

    /** One setting's value in each run. */
    private static final class Column {
        private final String name;
        private final List<Optional<String>> values;
        private final Multiset<Optional<String>> counts;

        Column(Difference difference) {
            name = difference.what().replaceFirst("^" + SETTING, "");
            values = difference.values().stream()
                    .map(Optional::<String>ofNullable)
                    .toList();
            counts = HashMultiset.create(values);
        }

        boolean isAsInNeighbours(int row) {
            return values.subList(Math.max(0, row - 1), Math.min(values.size(), row + 2)).stream()
                    .allMatch(values.get(row)::equals);
        }

        int runsWithValueOf(int row) {
            return counts.count(values.get(row));
        }
    }
}
