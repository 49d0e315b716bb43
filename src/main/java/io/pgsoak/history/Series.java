package io.pgsoak.history;

import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalDouble;

/** The recent points of one series, oldest first. A gauge's points are levels and a counter's are increases. */
public final class Series {
    private long[] millis = new long[16];
    private double[] values = new double[16];
    private int head;
    private int tail;

    void add(Instant at, double value) {
        if (tail == millis.length) {
            int capacity = Math.max(16, 2 * (tail - head));
            millis = Arrays.copyOfRange(millis, head, head + capacity);
            values = Arrays.copyOfRange(values, head, head + capacity);
            tail -= head;
            head = 0;
        }
        millis[tail] = at.toEpochMilli();
        values[tail++] = value;
    }

    void forgetBefore(Instant oldest) {
        head = indexOf(oldest);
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

    /** The values from one time up to, but not including, another. */
    public double[] between(Instant from, Instant to) {
        int start = indexOf(from);
        return Arrays.copyOfRange(values, start, Math.max(start, indexOf(to)));
    }

    public double sum(Instant from, Instant to) {
        return Arrays.stream(between(from, to)).sum();
    }

    /** Since when every point has passed a test; empty if the last one fails it. */
    public Optional<Instant> holdsSince(java.util.function.DoublePredicate test) {
        int first = tail;
        while (first > head && test.test(values[first - 1])) {
            first--;
        }
        return first == tail ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis[first]));
    }

    /** The index of the first point at or after a time. */
    private int indexOf(Instant time) {
        long wanted = time.toEpochMilli();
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
