package io.pgsoak.bench.verdicts;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What a seed stands for: a schema, its scripts, the server's settings and what is done to it. Odd seeds have faults. */
final class Load {
    private static final double FULL_SECONDS = 31 * 60;

    /** A pgbench script, and how often it runs in a second. */
    record Script(String name, double tps, String text) {}

    /** A table that only vacuum keeps from growing. */
    record Churn(String table, int liveRows, double deadRowsPerSecond) {}

    final long seed;
    final int seconds;
    final boolean superuser;
    final boolean statementStatistics;
    final List<Shape> shapes = new ArrayList<>();
    final List<LookAlike> lookAlikes = new ArrayList<>();
    final Map<Fault, Function<Observed, Evidence>> faults = new LinkedHashMap<>();
    final Map<LookAlike, Function<Observed, Evidence>> likenesses = new LinkedHashMap<>();
    final Map<String, String> settings = new TreeMap<>();
    final List<Script> scripts = new ArrayList<>();
    final List<Action> actions = new ArrayList<>();
    final List<Churn> churns = new ArrayList<>();
    final List<String> schedule = new ArrayList<>();
    int clients;

    private final SplittableRandom random;
    private final StringBuilder setup = new StringBuilder();
    private final int shapeCount;
    /** The part of the run in which things begin. */
    private final double eventful;

    private Load(long seed, Duration duration, double eventful) {
        this.seed = seed;
        this.eventful = eventful;
        seconds = Math.toIntExact(duration.toSeconds());
        random = new SplittableRandom(seed);
        superuser = random.nextBoolean();
        shapeCount = between(1, 3);
        clients = between(3, 6);
        settings.put("autovacuum_naptime", oneOf(List.of("60s", "60s", "30s", "15s")));
        settings.put("checkpoint_timeout", oneOf(List.of("5min", "5min", "3min", "2min")));
        statementStatistics = between(1, 3) > 1;
        settings.put("shared_preload_libraries", statementStatistics ? "pg_stat_statements" : "");
    }

    /** The first fault, shape and look-alike go round with the seed, so that 80 seeds in a row have every fault, and 40 every late one. */
    static Load draw(long seed, Duration duration) {
        return draw(new Load(seed, duration, 1));
    }

    /** The same load, but whatever begins does so in the first twentieth, since nothing foresees a fault to come. */
    static Load drawEarly(long seed, Duration duration) {
        return draw(new Load(seed, duration, 0.05));
    }

    /** Shapes with no fault yet, of which the first is one of some. Whatever is then added begins at once. */
    static Load drawPlain(long seed, Duration duration, List<Shape> first) {
        Load load = new Load(seed, duration, 0);
        load.add(load.oneOf(first));
        load.addOtherShapes();
        return load;
    }

    private static Load draw(Load load) {
        if (load.seed % 2 == 0) {
            load.drawHealthy();
        } else {
            load.drawBad();
        }
        return load;
    }

    private void drawHealthy() {
        add(inTurn(Shape.HEALTHY));
        LookAlike first = inTurn(LookAlike.GENERAL, LookAlike.LATE);
        int count = oneOf(LookAlike.LATE.contains(first) ? List.of(1, 1, 2) : List.of(0, 1, 1, 1, 2, 2));
        if (count > 0) {
            lookAlikes.add(first);
        }
        if (count > 1) {
            lookAlikes.add(
                    oneOf(LookAlike.GENERAL.stream().filter(first::goesWith).toList()));
        }
        if (lookAlikes.contains(LookAlike.ONE_STALL)) {
            add(Shape.COUNTERS);
        }
        addOtherShapes();
        lookAlikes.forEach(lookAlike -> lookAlike.addTo(this));
    }

    private void drawBad() {
        Fault first = inTurn(Fault.GENERAL, Fault.LATE);
        List<Fault> chosen = new ArrayList<>(List.of(first));
        if (between(1, 4) == 1) {
            chosen.add(oneOf(Fault.GENERAL.stream().filter(first::goesWith).toList()));
        }
        for (Fault fault : chosen) {
            if (fault.shapes.stream().noneMatch(shapes::contains)) {
                add(oneOf(fault.shapes));
            }
        }
        addOtherShapes();
        chosen.forEach(fault -> faults.put(fault, fault.addTo(this)));
    }

    private void addOtherShapes() {
        while (shapes.size() < shapeCount) {
            add(oneOf(Shape.HEALTHY));
        }
    }

    private void add(Shape shape) {
        if (!shapes.contains(shape)) {
            shapes.add(shape);
            int sharing = Math.max(shapeCount, shapes.size());
            shape.addTo(this, between(40, 70) / 10.0 / sharing + 0.3 * (sharing - 1));
        }
    }

    private <T> T inTurn(List<T> choices) {
        return choices.get(Math.floorMod(seed / 2, choices.size()));
    }

    /** The two lists take turns. */
    private <T> T inTurn(List<T> some, List<T> others) {
        List<T> choices = seed / 2 % 2 == 0 ? some : others;
        return choices.get(Math.floorMod(seed / 4, choices.size()));
    }

    /** A table's name, which no shape has. */
    String name(String... nouns) {
        return oneOf(List.of("", "app_", "crm_", "billing_")) + oneOf(List.of(nouns));
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    /** A second of the run, between two percentages of it. */
    int moment(int leastPercent, int mostPercent) {
        return (int) (eventful * seconds * between(leastPercent, mostPercent) / 100);
    }

    /** A number of seconds for a run of 31 minutes. A shorter run gets its share. */
    int period(int least, int most) {
        return (int) Math.max(2, between(least, most) * Math.min(1, seconds / FULL_SECONDS));
    }

    void setup(String sql, Object... arguments) {
        setup.append(String.format(Locale.ROOT, sql, arguments).strip()).append('\n');
    }

    void script(String name, double tps, String text, Object... arguments) {
        scripts.add(new Script(
                name, tps, String.format(Locale.ROOT, text, arguments).strip() + "\n"));
    }

    /** For each fault, and each look-alike that has evidence, how to tell whether it had its effect. */
    Map<Enum<?>, Function<Observed, Evidence>> effects() {
        Map<Enum<?>, Function<Observed, Evidence>> effects = new LinkedHashMap<>(faults);
        effects.putAll(likenesses);
        return effects;
    }

    double rate() {
        return scripts.stream().mapToDouble(Script::tps).sum();
    }

    /** By name, the files that pgsoak is given, and one that says what else is done. */
    Map<String, String> files() {
        Map<String, String> files = new TreeMap<>();
        scripts.forEach(script -> files.put(script.name() + ".sql", script.text()));
        files.put("setup.sql", setup.toString());
        files.put("run.yml", config());
        files.put(
                "server.txt",
                "role: " + role() + "\nsettings: " + settings + "\n"
                        + actions.stream()
                                .map(action -> action.describe() + "\n")
                                .collect(Collectors.joining()));
        return files;
    }

    String role() {
        return superuser ? "superuser" : "pg_monitor";
    }

    private String config() {
        String mix = scripts.stream()
                .map(script -> script.name() + ".sql@" + Math.round(script.tps() * 1000))
                .collect(Collectors.joining(", "));
        String workload = String.format(Locale.ROOT, """
                workload:
                  type: pgbench
                  setup: setup.sql
                  protocol: prepared
                  script: [%s]
                  clients: %d
                  rate: %.1f
                  duration: %ds
                """, mix, clients, rate(), seconds);
        return workload + (schedule.isEmpty() ? "" : "schedule: " + schedule + "\n");
    }

    static String label(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
