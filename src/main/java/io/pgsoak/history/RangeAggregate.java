package io.pgsoak.history;

import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The sum of a part of a run: seconds at its edges, and minutes and hours between. A counter's increase that straddles an
 * edge is shared out by time. The last level of a gauge is the first that was read once the part was over.
 */
public final class RangeAggregate {
    /** How long after an edge the sample that closes it is looked for. */
    public static final Duration REACH = Duration.ofSeconds(15);

    private final Instant from;
    private final Instant to;
    private final FrameSum sum = new FrameSum();
    private final Set<String> closed = new HashSet<>();

    private RangeAggregate(Instant from, Instant to) {
        this.from = from;
        this.to = to;
    }

    public static FrameSum of(RunHistory history, Instant from, Instant to, Set<Metric> wanted) {
        RangeAggregate aggregate = new RangeAggregate(from, to);
        Duration minute = Resolution.MINUTE.length();
        Duration hour = Resolution.HOUR.length();
        Instant firstMinute = Resolution.floor(from.plus(REACH), minute).plus(minute);
        Instant lastMinute = Resolution.floor(to, minute);
        Instant firstHour = Resolution.floor(firstMinute, hour).plus(hour);
        Instant lastHour = Resolution.floor(to, hour);
        List<Map.Entry<Resolution, Instant>> pieces = !firstMinute.isBefore(lastMinute)
                ? List.of()
                : !firstHour.isBefore(lastHour)
                        ? List.of(Map.entry(Resolution.RAW, firstMinute), Map.entry(Resolution.MINUTE, lastMinute))
                        : List.of(
                                Map.entry(Resolution.RAW, firstMinute),
                                Map.entry(Resolution.MINUTE, firstHour),
                                Map.entry(Resolution.HOUR, lastHour),
                                Map.entry(Resolution.MINUTE, lastMinute));
        Instant start = from;
        for (Map.Entry<Resolution, Instant> piece : pieces) {
            aggregate.read(history, piece.getKey(), start, piece.getValue(), wanted);
            start = piece.getValue();
        }
        aggregate.read(history, Resolution.RAW, start, to.plus(REACH), wanted);
        return aggregate.sum;
    }

    private void read(RunHistory history, Resolution resolution, Instant start, Instant end, Set<Metric> wanted) {
        if (start.isBefore(end)) {
            history.scan(resolution, start, end, wanted, frame -> add(frame, start, end.isAfter(to) ? to : end));
        }
    }

    private void add(Frame frame, Instant start, Instant end) {
        boolean sample = frame.resolution() == Resolution.RAW && !frame.source().equals(Frame.LOAD);
        // Where seconds have expired, a coarser frame sticks out of the range.
        double inside =
                share(frame.start(), frame.start().plus(frame.resolution().length()), start, end);
        if (sample ? closed.contains(frame.source()) : inside == 0) {
            return;
        }
        if (!frame.start().isBefore(to)) {
            closed.add(frame.source());
        }
        Map<SeriesKey, Bucket> values = new HashMap<>();
        frame.values().forEach((key, bucket) -> {
            double share = !sample
                    ? inside
                    : key.metric().kind() == Metric.Kind.GAUGE
                            ? 1
                            : share(
                                    frame.start().minusMillis(Math.round(bucket.weight() * 1000)),
                                    frame.start(),
                                    from,
                                    to);
            if (share > 0) {
                values.put(key, bucket.times(share));
            }
        });
        sum.add(new Frame(frame.source(), frame.resolution(), frame.start(), values, frame.latencies()));
    }

    /** How much of one range lies within another. */
    private static double share(Instant begins, Instant ends, Instant start, Instant end) {
        long overlap = Math.min(ends.toEpochMilli(), end.toEpochMilli())
                - Math.max(begins.toEpochMilli(), start.toEpochMilli());
        return overlap <= 0 ? 0 : (double) overlap / (double) (ends.toEpochMilli() - begins.toEpochMilli());
    }
}
