package io.pgsoak.report.timeline;

import com.google.common.collect.Lists;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Metric;
import io.pgsoak.report.Percentiles;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a run stands at the end of its history. What was not measured just then is null.
 *
 * @param seconds how far back the throughput, the latency and the errors reach
 * @param rate the transactions a second that are asked for; null for flat out
 * @param up whether the server answered the last probe
 * @param recent the same figures over the last five minutes, in steps of those seconds
 */
public record Present(
        Instant at,
        long seconds,
        @Nullable Double rate,
        @Nullable Boolean up,
        Figures figures,
        List<Figures> recent) {
    private static final int STEP_SECONDS = 10;
    private static final int STEPS = 30;

    /** What is sampled stands for this many steps, or until the server is down. */
    private static final int STALE_STEPS = 12;

    private static final Set<Metric> METRICS = Set.of(
            Metric.THROUGHPUT_TPS,
            Metric.RATE_SCHEDULED_TPS,
            Metric.TRANSACTION_LATENCY_SECONDS,
            Metric.TRANSACTION_ERRORS,
            Metric.TARGET_UP,
            Metric.DATABASE_SIZE_BYTES,
            Metric.BLOAT_BYTES,
            Metric.WAL_BYTES);

    /** Those of one step. */
    public record Figures(
            @Nullable Double tps,
            @Nullable Double p99Millis,
            @Nullable Long errors,
            @Nullable Long bytes,
            @Nullable Long bloatBytes,
            @Nullable Double walBytesPerSecond) {
        private static Figures of(FrameSum step, FrameSum sampled) {
            return new Figures(
                    step.get(Metric.THROUGHPUT_TPS.of()).map(Bucket::mean).orElse(null),
                    Percentiles.of(step.latency(Metric.TRANSACTION_LATENCY_SECONDS))
                            .p99(),
                    step.total(Metric.TRANSACTION_ERRORS),
                    sampled.last(Metric.DATABASE_SIZE_BYTES.of()),
                    sampled.last(Metric.BLOAT_BYTES.of()),
                    sampled.get(Metric.WAL_BYTES.of()).map(Bucket::mean).orElse(null));
        }
    }

    public static Present of(RunHistory history) {
        Instant end = history.end();
        Instant from = end.minusSeconds(STEPS * STEP_SECONDS);
        List<FrameSum> steps = Stream.generate(FrameSum::new).limit(STEPS).toList();
        history.scan(Resolution.RAW, from, end, METRICS, frame -> {
            if (frame.resolution() == Resolution.RAW && !frame.start().isBefore(from)) {
                steps.get((int) Duration.between(from, frame.start()).toSeconds() / STEP_SECONDS)
                        .add(frame);
            }
        });
        FrameSum last = steps.get(STEPS - 1);
        Long up = last.last(Metric.TARGET_UP.of());
        FrameSum sampled = Lists.reverse(steps).stream()
                .limit(STALE_STEPS)
                .filter(step -> !Objects.equals(up, 0L)
                        && step.get(Metric.DATABASE_SIZE_BYTES.of()).isPresent())
                .findFirst()
                .orElseGet(FrameSum::new);
        AskedRate asked = new AskedRate(history);
        Bucket scheduled = last.get(Metric.RATE_SCHEDULED_TPS.of()).orElse(null);
        return new Present(
                end,
                STEP_SECONDS,
                scheduled == null || asked.wasChanged()
                        ? asked.at(RunHistory.FOR_EVER)
                        : Double.valueOf(scheduled.last()),
                up == null ? null : up > 0,
                // The mean would still have the seconds before the server went.
                Objects.equals(up, 0L) && Objects.equals(last.last(Metric.THROUGHPUT_TPS.of()), 0L)
                        ? new Figures(0.0, null, last.total(Metric.TRANSACTION_ERRORS), null, null, null)
                        : Figures.of(last, sampled),
                steps.stream().map(step -> Figures.of(step, step)).toList());
    }
}
