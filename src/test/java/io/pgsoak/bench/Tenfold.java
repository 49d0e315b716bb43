package io.pgsoak.bench;

import io.pgsoak.model.Format;
import io.pgsoak.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;

/** What ten times as much costs. Each run begins with an empty database, and is measured once it has had load for a while. */
record Tenfold(Rig rig) {
    @FunctionalInterface
    private interface Start {
        Job on(TestDatabase database, int size) throws IOException;
    }

    void measure(int warehouses) throws Exception {
        compare(
                "warehouses",
                warehouses,
                (database, size) -> rig.pgsoak(database, "run", "--rate=200", "--warehouses=" + size));
        compare("clients", 500, (database, size) -> rig.pgsoak(database, "run", "--rate=200", "--clients=" + size));
        compare("tables", 10_000, (database, size) -> {
            database.execute("""
                    DO $$ BEGIN FOR n IN 1..%d LOOP
                        EXECUTE format('CREATE TABLE t%%s AS SELECT 1 AS id', n);
                        IF n %% 100 = 0 THEN COMMIT; END IF;
                    END LOOP; END $$""".formatted(size));
            return rig.pgsoak(database, "run", "--workload=none");
        });
    }

    private void compare(String what, int large, Start start) throws Exception {
        Rounds rounds = new Rounds(
                "Ten times the " + what, "Seconds until the run begins", "pgsoak's CPU seconds", "Live heap MB");
        for (int size : new int[] {large, large / 10}) {
            rounds.add(Format.number(size), round -> {
                TestDatabase database = rig.empty();
                try (Job job = start.on(database, size)) {
                    double seconds = job.awaitLoad().seconds();
                    Thread.sleep(1000L * rig.shape().seconds());
                    double cpu = job.cpuSeconds();
                    Job census = rig.start(
                                    database,
                                    Path.of(System.getProperty("java.home"), "bin", "jcmd"),
                                    job.pid(),
                                    "GC.class_histogram")
                            .await();
                    return new double[] {seconds, cpu, census.number("Total\\s+\\d+\\s+(\\d+)") / 1e6};
                } finally {
                    rig.drop(database);
                }
            });
        }
        rounds.print(rig.shape().rounds());
    }
}
