package io.pgsoak.bench;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import io.pgsoak.bench.tools.Own;
import io.pgsoak.bench.tools.Pgbench;
import io.pgsoak.bench.tools.Tool;
import io.pgsoak.model.Format;
import io.pgsoak.testing.TestDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Throughput and the speed of loading, by the server's own count and this process's clock. */
final class Race {
    /** Some tools count the New-Orders that roll back by design, and some round their time. */
    private static final double TOLERANCE = 0.03;

    /** A tool runs for this much longer than is measured, since some count their start in. */
    private static final int SLACK_SECONDS = 4;

    private record Data(TestDatabase template, double loadSeconds) {}

    @FunctionalInterface
    private interface Start {
        Job on(TestDatabase database, int seconds) throws IOException;
    }

    @FunctionalInterface
    private interface Claim {
        double of(Job ended, int seconds) throws IOException;
    }

    private final Rig rig;
    private final Rig.Shape shape;
    private final Map<String, Data> data = new HashMap<>();
    private final List<String> counts = new ArrayList<>();
    private boolean countsAgree = true;

    Race(Rig rig) {
        this.rig = rig;
        shape = rig.shape();
    }

    boolean countsAgree() {
        return countsAgree;
    }

    void tpcc(List<Tool> peers) throws Exception {
        Rounds rounds = new Rounds("TPC-C", "New-Orders a minute", "Driver µs a transaction");
        for (Tool tool : Iterables.concat(List.of(new Own(false), new Own(true), new Pgbench()), peers)) {
            TestDatabase template = data(tool).template;
            rounds.add(tool.name(), round -> {
                double[] rates = run(
                        tool.name(),
                        round,
                        template,
                        database -> database.number("SELECT sum(d_next_o_id) FROM " + tool.districts()),
                        (database, seconds) -> tool.run(rig, database, seconds),
                        tool::newOrders);
                return new double[] {rates[0] * 60, rates[1] * tool.newOrderShare()};
            });
        }
        print(rounds);
    }

    /** Against the peer that loads the smaller size fastest, since all of them would take an hour. */
    void load(List<Tool> peers, int warehouses) throws Exception {
        System.out.println();
        Tool fastest = null;
        for (Tool peer : peers) {
            System.out.printf(
                    "%s loads %d warehouses in %.0f s.%n", peer.name(), shape.warehouses(), data(peer).loadSeconds);
            fastest = fastest == null || data(peer).loadSeconds < data(fastest).loadSeconds ? peer : fastest;
        }
        Rounds rounds = new Rounds("Loading " + warehouses + " warehouses", "Seconds");
        Stream.concat(Stream.of(new Own(false)), Stream.ofNullable(fastest))
                .forEach(tool -> rounds.add(tool.name(), round -> {
                    Data loaded = load(tool, warehouses);
                    rig.drop(loaded.template);
                    return new double[] {loaded.loadSeconds};
                }));
        rounds.print(shape.rounds());
    }

    private void print(Rounds rounds) throws Exception {
        rounds.print(shape.rounds());
        System.out.println("\nEach tool's own count against the server's: " + String.join("; ", counts) + ".");
        counts.clear();
    }

    /** pgsoak's tables have no foreign keys, so no peer is made to check any. */
    private Data data(Tool tool) throws Exception {
        if (!data.containsKey(tool.districts())) {
            Data loaded = load(tool, shape.warehouses());
            loaded.template.execute(
                    loaded.template.text(
                            "SELECT coalesce(string_agg(format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname), ';'), '') FROM pg_constraint WHERE contype = 'f'"),
                    "VACUUM (FREEZE, ANALYZE)");
            data.put(tool.districts(), loaded);
        }
        return data.get(tool.districts());
    }

    private Data load(Tool tool, int warehouses) throws Exception {
        System.err.println(tool.name() + " is loading " + Format.count(warehouses, "warehouse") + ".");
        TestDatabase database = rig.empty();
        database.execute("CHECKPOINT");
        Stopwatch watch = Stopwatch.createStarted();
        tool.load(rig, database, warehouses);
        double seconds = (double) watch.elapsed().toMillis() / 1000;
        checkState(
                database.text("SELECT (to_regclass('" + tool.districts() + "') IS NOT NULL)::text")
                                .equals("true")
                        && database.number("SELECT count(*) FROM " + tool.districts()) == 10L * warehouses,
                "%s has not loaded its data:\n%s",
                tool.name(),
                rig.latest().tail());
        return new Data(database, seconds);
    }

    /**
     * Returns how many are counted in a second, and the driver's microseconds for each. In the first round the tool runs to
     * its end, so that its own count can be checked.
     */
    private double[] run(
            String name,
            int round,
            TestDatabase template,
            ToLongFunction<TestDatabase> counter,
            Start start,
            Claim claim)
            throws Exception {
        TestDatabase database = rig.copy(template);
        long atFirst = counter.applyAsLong(database);
        int length = shape.warmUp() + shape.seconds() + SLACK_SECONDS;
        try (Job job = start.on(database, length)) {
            // More than any tool does to set itself up.
            job.until(() -> counter.applyAsLong(database) > atFirst + 300);
            Thread.sleep(1000L * shape.warmUp());
            double count = (double) -counter.applyAsLong(database);
            double seconds = -job.seconds();
            double cpu = -job.cpuSeconds();
            Thread.sleep(1000L * shape.seconds());
            long atLast = counter.applyAsLong(database);
            count += (double) atLast;
            seconds += job.seconds();
            cpu += job.cpuSeconds();
            // Its load must have outlasted the measurement.
            job.until(() -> counter.applyAsLong(database) > atLast);
            if (round == 0) {
                double agreement = claim.of(job.await(), length) / (double) (counter.applyAsLong(database) - atFirst);
                boolean agrees = Math.abs(agreement - 1) <= TOLERANCE;
                counts.add("%s %+.1f%%%s".formatted(name, 100 * (agreement - 1), agrees ? "" : " (TOO FAR OFF)"));
                countsAgree &= agrees;
            }
            return new double[] {count / seconds, cpu * 1e6 / count};
        } finally {
            rig.drop(database);
        }
    }
}
