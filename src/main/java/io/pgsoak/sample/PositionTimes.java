package io.pgsoak.sample;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** When a rising position, such as the next transaction id or the end of the WAL, was first seen past each value. */
public final class PositionTimes {
    private static final int MAX_MARKS = 2000;

    private final NavigableMap<Long, Instant> marks = new TreeMap<>();

    public void add(long position, Instant now) {
        // A standby that has taken over may never have got the last of it.
        marks.tailMap(position, false).clear();
        marks.putIfAbsent(position, now);
        if (marks.size() > MAX_MARKS) {
            List<Long> older = List.copyOf(marks.keySet()).subList(0, MAX_MARKS / 2);
            IntStream.range(0, older.size()).filter(i -> i % 4 == 1).forEach(i -> marks.remove(older.get(i)));
        }
    }

    /** For how long the position has been past a value, as far as it has been watched. */
    public Duration since(long value, Instant now) {
        Map.Entry<Long, Instant> first = marks.higherEntry(value);
        return first == null ? Duration.ZERO : Duration.between(first.getValue(), now);
    }
}
