package io.pgsoak.bench.tools;

import io.pgsoak.bench.Job;
import io.pgsoak.bench.Rig;
import io.pgsoak.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * pgbench calling pgsoak's routines, with the same mix and distributions. It has neither arrays nor strings, so each number
 * of lines and each kind of look-up is a script of its own.
 */
public final class Pgbench implements Tool {
    private static final String CUSTOMER = "\\set c " + nonUniform(1023, 1, 3000, 259) + "\n";
    private static final String SYLLABLE = "('{BAR,OUGHT,ABLE,PRI,PRES,ESE,ANTI,CALLY,ATION,EING}'::text[])";
    private static final String NAME =
            "NULL, %1$s[:n / 100 + 1] || %1$s[:n / 10 %% 10 + 1] || %1$s[:n %% 10 + 1]".formatted(SYLLABLE);

    private record Script(int weight, String text) {}

    public static List<Object> command(Rig rig, int clients, Object... options) {
        List<Object> command = new ArrayList<>(List.of(
                rig.program("pgbench"),
                "--no-vacuum",
                "--protocol=prepared",
                "--client=" + clients,
                "--jobs=" + Math.min(clients, Runtime.getRuntime().availableProcessors())));
        command.addAll(List.of(options));
        return command;
    }

    @Override
    public String name() {
        return "pgbench, calling pgsoak's routines";
    }

    @Override
    public String districts() {
        return new Own(false).districts();
    }

    @Override
    public void load(Rig rig, TestDatabase database, int warehouses) throws Exception {
        new Own(false).load(rig, database, warehouses);
    }

    @Override
    public Job run(Rig rig, TestDatabase database, int seconds) throws IOException {
        return run(rig, database, seconds, rig.shape().clients());
    }

    public Job run(Rig rig, TestDatabase database, int seconds, int clients) throws IOException {
        List<Object> command = command(
                rig,
                clients,
                "--time=" + seconds,
                "--define=warehouses=" + rig.shape().warehouses());
        for (Script script : scripts()) {
            Path file = rig.write(
                    command.size() + ".sql",
                    "\\set w :client_id % :warehouses + 1\n\\set d random(1, 10)\n" + script.text);
            command.add("--file=" + file + "@" + script.weight);
        }
        // Its sessions begin with what pgsoak's own set.
        String pinned = database.jdbi().withHandle(handle -> {
            handle.execute("SELECT pgsoak.tpcc_pin_plans(false)");
            return handle.select(
                            "SELECT string_agg(format('-c %s=%s', name, setting), ' ') FROM pg_settings WHERE source = 'session' AND category LIKE 'Query Tuning%'")
                    .mapTo(String.class)
                    .one();
        });
        return rig.start(database, rig.path("."), Map.of("PGOPTIONS", pinned + " -c pgsoak.plans=pinned"), command);
    }

    @Override
    public double newOrders(Job ended, int seconds) throws IOException {
        return ended.number("actually processed: (\\d+)") * newOrderShare();
    }

    /** The weights are 55 times the percentages, for 11 numbers of lines and look-ups in the ratio 2 to 3. */
    private static List<Script> scripts() {
        List<Script> scripts = new ArrayList<>();
        IntStream.rangeClosed(5, 15).forEach(lines -> scripts.add(new Script(45 * 5, newOrder(lines))));
        for (boolean byName : new boolean[] {false, true}) {
            int share = 11 * (byName ? 3 : 2);
            String draw = byName ? "\\set n " + nonUniform(255, 0, 999, 223) + "\n" : CUSTOMER;
            String who = byName ? NAME : ":c, NULL";
            scripts.add(new Script(43 * share, draw + """
                    \\set far random(1, 100) <= 15
                    \\set cw %s
                    \\set cd CASE WHEN :far THEN random(1, 10) ELSE :d END
                    \\set cents random(100, 500000)
                    SELECT * FROM pgsoak.tpcc_payment(:w, :d, :cw, :cd, %s, :cents);
                    """.formatted(remote(":far"), who)));
            scripts.add(new Script(4 * share, draw + "SELECT * FROM pgsoak.tpcc_order_status(:w, :d, " + who + ");"));
        }
        scripts.add(new Script(4 * 55, "SELECT * FROM pgsoak.tpcc_delivery(:w, :d);"));
        scripts.add(new Script(4 * 55, """
                \\set d :client_id / :warehouses % 10 + 1
                \\set threshold random(10, 20)
                SELECT * FROM pgsoak.tpcc_stock_level(:w, :d, :threshold);
                """));
        return scripts;
    }

    private static String newOrder(int lines) {
        StringBuilder script = new StringBuilder(CUSTOMER);
        for (int line = 1; line <= lines; line++) {
            script.append("\\set i%1$d %2$s\n\\set s%1$d %3$s\n\\set q%1$d random(1, 10)\n"
                    .formatted(line, nonUniform(8191, 1, 100_000, 7911), remote("random(1, 100) = 1")));
        }
        String arrays = Stream.of("i", "s", "q")
                .map(name -> IntStream.rangeClosed(1, lines)
                        .mapToObj(line -> ":" + name + line + "::int")
                        .collect(Collectors.joining(", ", "ARRAY[", "]")))
                .collect(Collectors.joining(", "));
        return script + "\\set i%1$d CASE WHEN random(1, 100) = 1 THEN 100001 ELSE :i%1$d END\n".formatted(lines)
                + "CALL pgsoak.tpcc_new_order(:w, :d, :c, " + arrays + ");";
    }

    private static String nonUniform(int mask, int least, int most, int constant) {
        return "((random(0, %d) | random(%d, %d)) + %d) %% %d + %d"
                .formatted(mask, least, most, constant, most - least + 1, least);
    }

    private static String remote(String condition) {
        return "CASE WHEN " + condition
                + " THEN (:w + random(0, greatest(:warehouses - 2, 0))) % :warehouses + 1 ELSE :w END";
    }
}
