package io.pgsoak.bench.verdicts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.pgsoak.model.Format;
import io.pgsoak.report.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Has pgsoak tune the loads of the seeded trial, and tries its SQL without it. */
public final class Tunings {
    private static final int MAX_RUNS = 5;

    /** A cure leaves at most this share of the bloat that comes without it. */
    private static final double LEFT = 0.25;

    private static final String HEAD = """
            | Seed | Load | Outcome | Runs | Changes | Bloat under pgbench, without and with | Right |
            |---|---|---|--:|---|---|---|
            """;

    private record Row(long seed, JsonNode report, JsonNode growth) {
        TuningCase kind() {
            return TuningCase.of(seed);
        }

        boolean isRight() {
            boolean proved = report.path("proved").asBoolean();
            if (kind().isCurable()) {
                return proved
                        && report.path("steps").size() <= MAX_RUNS
                        && growth.path("bloatWith").asDouble(Double.NaN)
                                <= LEFT * growth.path("bloatWithout").asDouble();
            }
            return report.path("state").asText().equals("finished")
                    && (kind() == TuningCase.HEALTHY
                            ? report.path("changes").isEmpty()
                            : report.path("outcome").asText().equals("no_cure"));
        }

        String line() {
            return String.join(
                    " | ",
                    "| " + seed,
                    Load.label(kind()),
                    report.path("outcome").asText(),
                    Integer.toString(report.path("steps").size()),
                    report.path("changes")
                            .valueStream()
                            .map(change -> change.path("setting").asText() + " = "
                                    + change.path("to").asText()
                                    + (change.path("table").isNull() ? "" : " (table)"))
                            .collect(Collectors.joining(", ")),
                    growth.isMissingNode()
                            ? ""
                            : Format.bytes(growth.path("bloatWithout").asDouble()) + ", "
                                    + Format.bytes(growth.path("bloatWith").asDouble()),
                    (isRight() ? "yes" : "NO") + " |");
        }
    }

    private Tunings() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Verdicts.main(
                arguments,
                new Verdicts.Kind(
                        "tunings",
                        Duration.ofMinutes(4),
                        (options, template, seed) -> {
                            // Their loading would otherwise all come at once, and again before each trial.
                            TimeUnit.SECONDS.sleep(5 * ((seed - options.firstSeed()) % options.jobs()));
                            new TunedLoad(options, template, seed).run();
                            return read(options.folder(seed)).isRight() ? "right" : "WRONG";
                        },
                        Tunings::score));
    }

    private static boolean score(List<Path> folders) throws IOException {
        List<Row> rows = new ArrayList<>();
        for (Path folder : folders) {
            rows.add(read(folder));
        }
        rows.sort(Comparator.comparingLong(Row::seed));
        System.out.print(HEAD);
        rows.forEach(row -> System.out.println(row.line()));
        System.out.println();
        boolean cured =
                share(rows, TuningCase::isCurable, "Cured in at most " + MAX_RUNS + " runs, also under pgbench") >= 0.9;
        boolean spared = share(rows, kind -> kind == TuningCase.HEALTHY, "Healthy and left alone") >= 1;
        boolean refused =
                share(rows, kind -> kind.compareTo(TuningCase.HEALTHY) > 0, "Said to be beyond any setting") >= 1;
        return cured && spared && refused;
    }

    private static double share(List<Row> rows, Predicate<TuningCase> kinds, String what) {
        List<Row> some = rows.stream().filter(row -> kinds.test(row.kind())).toList();
        long right = some.stream().filter(Row::isRight).count();
        System.out.println(what + ": " + right + " of " + some.size());
        return some.isEmpty() ? 1 : (double) right / some.size();
    }

    private static Row read(Path folder) throws IOException {
        return new Row(
                Long.parseLong(folder.getFileName().toString().substring("seed-".length())),
                json(folder.resolve(TunedLoad.REPORT)),
                json(folder.resolve(TunedLoad.GROWTH)));
    }

    private static JsonNode json(Path file) throws IOException {
        return Files.exists(file) && Files.size(file) > 0
                ? Json.read(Files.readString(file))
                : MissingNode.getInstance();
    }
}
