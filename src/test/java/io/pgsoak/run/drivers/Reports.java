package io.pgsoak.run.drivers;

import io.pgsoak.model.Latency;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.HdrHistogram.Histogram;

/** Reports of drivers that do not exist. */
public final class Reports {
    private Reports() {}

    /** A whole second of New-Orders with these times. */
    public static TickReport of(int share, Instant at, long... micros) {
        Histogram times = new Histogram(Latency.SIGNIFICANT_DIGITS);
        Arrays.stream(micros).forEach(times::recordValue);
        Latency latency = Latency.ofMicros(times);
        return of(share, at, List.of(new Tick.Operation("new_order", micros.length, 0, 0, 0, latency)), latency);
    }

    public static TickReport of(int share, Instant at, List<Tick.Operation> operations, Latency service) {
        return new TickReport(
                share,
                true,
                new Tick.Driven(
                        at, operations, service, 0, Duration.ofMillis(share + 1), new Tick.Clients(4, 0, 0), "", null),
                List.of(),
                new TickReport.Effort(share, 2, 0.5, 0, 0, 1, 0));
    }
}
