package io.pgsoak.history;

import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiConsumer;
import java.util.function.DoublePredicate;

/** The recent points of one series, oldest first. A gauge's points are levels and a counter's are increases. */
public final class RecentSeries {
    private long[] millis = new long[16];
    private double[] values = new double[16];
    private float[] weights = new float[16];
    private int head;
    private int tail;

    void add(long atMillis, Bucket bucket) {
        if (tail == millis.length) {
            int capacity = Math.max(16, 2 * (tail - head));
            millis = Arrays.copyOfRange(millis, head, head + capacity);
            values = Arrays.copyOfRange(values, head, head + capacity);
            weights = Arrays.copyOfRange(weights, head, head + capacity);
            tail -= head;
            head = 0;
        }
        millis[tail] = atMillis;
        weights[tail] = (float) bucket.weight();
        values[tail++] = bucket.sum();
    }

    void forgetBefore(Instant oldest) {
        head = indexOf(oldest);
    }

    /** Passes on each point with its second since the epoch. */
    void forEachSince(Instant from, BiConsumer<Long, Bucket> consumer) {
        for (int i = indexOf(from); i < tail; i++) {
            consumer.accept(Math.floorDiv(millis[i], 1000), Bucket.ofIncrease(values[i], weights[i]));
        }
    }

    public boolean isEmpty() {
        return head == tail;
    }

    public OptionalDouble last() {
        return isEmpty() ? OptionalDouble.empty() : OptionalDouble.of(values[tail - 1]);
    }

    public Optional<Instant> lastAt() {
        return isEmpty() ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis[tail - 1]));
    }

    /** When a point last passed a test. */
    public Optional<Instant> lastAt(DoublePredicate test) {
        for (int i = tail - 1; i >= head; i--) {
            if (test.test(values[i])) {
                return Optional.of(Instant.ofEpochMilli(millis[i]));
            }
        }
        return Optional.empty();
    }

    /** The values from one time up to, but not including, another. */
    public double[] between(Instant from, Instant to) {
        int start = indexOf(from);
        return Arrays.copyOfRange(values, start, Math.max(start, indexOf(to)));
    }

    /** Like {@link #between}, but each for one second of the time that it covers. */
    public double[] rates(Instant from, Instant to) {
        int start = indexOf(from);
        double[] rates = between(from, to);
        Arrays.setAll(rates, i -> rates[i] / weights[start + i]);
        return rates;
    }

    public double sum(Instant from, Instant to) {
        double sum = 0;
        for (int i = indexOf(from), end = indexOf(to); i < end; i++) {
            sum += values[i];
        }
        return sum;
    }

    /** A gauge's mean level or a counter's mean rate; 0 where there is no point. */
    public double mean(Instant from, Instant to) {
        double weight = 0;
        for (int i = indexOf(from), end = indexOf(to); i < end; i++) {
            weight += weights[i];
        }
        return weight == 0 ? 0 : sum(from, to) / weight;
    }

    /** Since when every point has passed a test; empty if the last one fails it. */
    public Optional<Instant> holdsSince(DoublePredicate test) {
        int first = tail;
        while (first > head && test.test(values[first - 1])) {
            first--;
        }
        return first == tail ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis[first]));
    }

    /** The index of the first point at or after a time. */
    private int indexOf(Instant time) {
        long wanted = time.toEpochMilli();
        if (isEmpty() || millis[tail - 1] < wanted) {
            return tail;
        }
        int found = Arrays.binarySearch(millis, head, tail, wanted);
        if (found < 0) {
            return -found - 1;
        }
        while (found > head && millis[found - 1] == wanted) {
            found--;
        }
        return found;
    }
}
