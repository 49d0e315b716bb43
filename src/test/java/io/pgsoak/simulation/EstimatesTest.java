package io.pgsoak.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.diagnosis.stats.Estimate;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.history.Resolution;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import io.pgsoak.report.compare.ComparedRun;
import io.pgsoak.store.RunWriter;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.hipparchus.stat.StatUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The error that one stored run reports, against how the figure really scatters over many such runs. */
@Tag("long")
class EstimatesTest {
    private static final int RUNS = 40;
    private static final int SECONDS = 300;

    /** Seconds are alike for about ten on end, which triples the error of their mean. */
    private static final double MEMORY = 0.8;

    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void eachErrorIsAboutTheRealScatter(@TempDir Path directory) {
        Store store = Store.open(directory.resolve("history.db"));
        List<ComparedRun> runs =
                IntStream.range(0, RUNS).mapToObj(n -> record(store, "run" + n)).toList();

        for (String measure : List.of("throughput", "variation", "p50", "p99", "wal")) {
            List<Estimate> estimates =
                    runs.stream().map(run -> run.estimates().get(measure)).toList();
            double scatter = Math.sqrt(StatUtils.variance(
                    estimates.stream().mapToDouble(Estimate::value).toArray()));
            double reported = StatUtils.mean(estimates.stream()
                    .mapToDouble(estimate -> estimate.noise().error())
                    .toArray());

            assertThat(reported / scatter).as(measure).isBetween(0.75, 1.6);
        }
    }

    private ComparedRun record(Store store, String id) {
        String configuration = Configs.of().masked().toString();
        store.create(new Run(
                id,
                Simulation.START,
                new Run.Setup("simulated", "18.0", "simulated", null, false, configuration, "{}"),
                null));
        List<Frame> frames = new ArrayList<>();
        double slowness = 0;
        double wal = 0;
        for (int second = 0; second < SECONDS; second++) {
            Instant at = Simulation.START.plusSeconds(second);
            slowness = MEMORY * slowness + 0.1 * random.nextGaussian();
            int transactions = (int) (200 * Math.exp(-slowness));
            Histogram micros = new Histogram(Latency.SIGNIFICANT_DIGITS);
            for (int i = 0; i < transactions; i++) {
                micros.recordValue((long) (5000 * Math.exp(slowness + 0.5 * random.nextGaussian())));
            }
            frames.add(new Frame(
                    Frame.LOAD,
                    Resolution.RAW,
                    at,
                    Frame.of(Simulation.tick(at, transactions, 1)).values(),
                    Map.of(Metric.TRANSACTION_LATENCY_SECONDS.of("new_order"), Latency.ofMicros(micros))));
            wal += 4000 * Math.exp(slowness) * transactions;
            if (second % 5 == 4) {
                frames.add(new Frame(
                        "wal",
                        Resolution.RAW,
                        at.plusSeconds(1).minusMillis(1),
                        Map.of(Metric.WAL_BYTES.of(), Bucket.ofIncrease(wal, 5)),
                        Map.of()));
                wal = 0;
            }
        }
        try (RunWriter writer = store.writer(id)) {
            writer.append(List.of(new EngineOutput(frames, List.of(), List.of())));
        }
        return store.read(id, ComparedRun::of).orElseThrow();
    }
}
