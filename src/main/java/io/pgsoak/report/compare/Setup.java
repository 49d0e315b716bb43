package io.pgsoak.report.compare;

import io.pgsoak.report.compare.Comparison.Difference;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a reader needs to make some runs again: versions, hardware, load and settings. */
public final class Setup {
    private static final String VERSION = "pgsoak version";

    /** In the order in which they are shown. The files of the log and the language say nothing of how a server performs. */
    private static final List<Pattern> WANTED = Stream.of(
                    "server (version|build)",
                    "target",
                    "(server|driver) host (processor|cores|memoryBytes|system|kernel|fileSystem\\.type)",
                    "workload\\.(type|warehouses|scale|script|clients|rate|duration|transactions|age|growth)",
                    "setting (?!log_(rotation|timezone|truncate)|logging_|lc_|default_text_search_config).*",
                    "extension (?!plpgsql).*",
                    "option .*")
            .map(Pattern::compile)
            .toList();

    /** The keys that only one type of workload heeds. */
    private static final Map<String, String> TYPES = Map.of(
            "workload.warehouses", "tpcc",
            "workload.growth", "tpcc",
            "workload.scale", "pgbench",
            "workload.script", "pgbench");

    private static final int MAX_ROWS = 100;

    private Setup() {}

    /** Each row has one value, in which those of runs that differ are joined. */
    public static List<Difference> of(List<ComparedRun> runs) {
        if (runs.isEmpty()) {
            return List.of();
        }
        List<List<Map<String, String>>> facts =
                List.of(runs.stream().map(Differences::facts).toList());
        Set<String> names = new LinkedHashSet<>();
        facts.get(0).forEach(run -> names.addAll(run.keySet()));
        names.removeIf(name -> Differences.repeatsServerHost(name, facts));
        names.removeIf(name -> TYPES.containsKey(name)
                && runs.stream()
                        .noneMatch(run -> run.setting("workload/type").asText().equals(TYPES.get(name))));
        return Stream.concat(
                        Stream.of(VERSION),
                        WANTED.stream().flatMap(wanted -> names.stream().filter(wanted.asMatchPredicate())))
                .limit(MAX_ROWS)
                .map(name -> new Difference(name, Differences.values(name, facts)))
                .toList();
    }

    /** Without what is listed as a difference. */
    static List<Difference> shared(List<Side> sides, List<Difference> differences) {
        Set<String> listed = differences.stream().map(Difference::what).collect(Collectors.toSet());
        return of(sides.stream().flatMap(side -> side.runs().stream()).toList()).stream()
                .filter(row -> !listed.contains(row.what()))
                .toList();
    }
}
