package io.pgsoak.store;

import com.google.common.collect.Maps;
import io.pgsoak.history.Frame;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.Resolution;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.os.Quietly;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** One run's rows in the tables {@code seconds}, {@code minutes} and {@code hours}. */
final class FrameRows {
    /** How many frames a range has, and the size of the last. */
    record Extent(long frames, int bytes) {}

    private static final String RANGE = " WHERE run_id = ? AND source = ? AND start_at >= ? AND start_at < ?";

    private final Map<Resolution, PreparedStatement> inserts = new EnumMap<>(Resolution.class);
    private final Handle handle;
    private final String runId;
    private final Map<SeriesRows.Entry, Integer> numbers = new HashMap<>();
    private final SortedMap<String, Map<Integer, SeriesKey>> bySource = new TreeMap<>();

    /** The numbers that are read as one series, by the highest, which stands for them in {@link #bySource}. */
    private final Map<Integer, BitSet> summed = new HashMap<>();

    FrameRows(Handle handle, String runId) {
        this.handle = handle;
        this.runId = runId;
        SeriesRows.Loaded loaded = SeriesRows.load(handle, runId, () -> lastNumbers(handle, runId));
        loaded.own().forEach((number, entry) -> remember(entry, number));
        loaded.summed().forEach((entry, all) -> {
            bySource.computeIfAbsent(entry.source(), unused -> new HashMap<>()).put(all.length() - 1, entry.key());
            summed.put(all.length() - 1, all);
        });
    }

    static String table(Resolution resolution) {
        return switch (resolution) {
            case RAW -> "seconds";
            case MINUTE -> "minutes";
            case HOUR -> "hours";
        };
    }

    Set<String> sources() {
        return bySource.keySet();
    }

    /** The series of some metrics, by source and number. */
    SortedMap<String, Map<Integer, SeriesKey>> series(Set<Metric> wanted) {
        SortedMap<String, Map<Integer, SeriesKey>> found = new TreeMap<>();
        bySource.forEach((source, keys) ->
                found.put(source, new HashMap<>(Maps.filterValues(keys, key -> wanted.contains(key.metric())))));
        found.values().removeIf(Map::isEmpty);
        return found;
    }

    /** Stores a frame. A roll-up that should have come before it, but was lost while the disk was full, is made up. */
    void add(Frame frame) {
        if (frame.resolution() != Resolution.RAW) {
            rollUp(frame.source(), frame.resolution(), frame.start());
        }
        insert(frame);
    }

    /** Makes the minutes or the hours that a source lacks between its last one and a time. */
    void rollUp(String source, Resolution coarser, Instant until) {
        Instant from = end(source, coarser);
        if (!from.isBefore(until)) {
            return;
        }
        SortedMap<Instant, FrameSum> sums = new TreeMap<>();
        read(
                source,
                coarser == Resolution.HOUR ? Resolution.MINUTE : Resolution.RAW,
                from,
                until,
                bySource.getOrDefault(source, Map.of()),
                frame -> sums.computeIfAbsent(
                                Resolution.floor(frame.start(), coarser.length()), unused -> new FrameSum())
                        .add(frame));
        sums.forEach((start, sum) -> insert(sum.toFrame(source, coarser, start)));
    }

    /** The time just after a source's last frame; the epoch if it has none. */
    Instant end(String source, Resolution resolution) {
        return handle.select(
                        "SELECT start_at FROM " + table(resolution)
                                + " WHERE run_id = ? AND source = ? ORDER BY start_at DESC LIMIT 1",
                        runId,
                        source)
                .mapTo(Instant.class)
                .map(start -> start.truncatedTo(ChronoUnit.SECONDS).plus(resolution.length()))
                .findOne()
                .orElse(Instant.EPOCH);
    }

    /** The start of the first frame of any source, at or after a time. */
    Optional<Instant> first(Resolution resolution, Instant from) {
        return sources().stream()
                .flatMap(source -> handle
                        .select(
                                "SELECT start_at FROM " + table(resolution) + RANGE + " ORDER BY start_at LIMIT 1",
                                runId,
                                source,
                                from,
                                Long.MAX_VALUE)
                        .mapTo(Instant.class)
                        .findOne()
                        .stream())
                .min(Comparator.naturalOrder());
    }

    /** Passes on the frames that begin in a range, and returns the time up to which they cover it. */
    Instant read(
            String source,
            Resolution resolution,
            Instant from,
            Instant to,
            Map<Integer, SeriesKey> keys,
            Consumer<Frame> consumer) {
        if (!from.isBefore(to)) {
            return from;
        }
        SeriesKey[] wanted = new SeriesKey[keys.isEmpty() ? 0 : Collections.max(keys.keySet()) + 1];
        keys.forEach((number, key) -> wanted[number] = key);
        Maps.filterKeys(summed, keys::containsKey)
                .forEach((highest, all) -> all.stream().forEach(number -> wanted[number] = wanted[highest]));
        return handle.select(
                        "SELECT start_at, checksum, data FROM " + table(resolution) + RANGE + " ORDER BY start_at",
                        runId,
                        source,
                        from,
                        to)
                .reduceResultSet(from, (unused, row, context) -> {
                    Instant start = Instant.ofEpochMilli(row.getLong(1));
                    consumer.accept(FrameCodec.decode(source, resolution, start, checked(row), wanted));
                    return start.plus(resolution.length());
                });
    }

    Extent extent(String source, Resolution resolution, Instant from, Instant to) {
        return handle.select(
                        "SELECT (SELECT count(*) FROM " + table(resolution) + RANGE + "), (SELECT length(data) FROM "
                                + table(resolution) + RANGE + " ORDER BY start_at DESC LIMIT 1)",
                        runId,
                        source,
                        from,
                        to,
                        runId,
                        source,
                        from,
                        to)
                .map((row, context) -> new Extent(row.getLong(1), row.getInt(2)))
                .one();
    }

    void delete(String source, Resolution resolution, Instant from, Instant to) {
        handle.execute("DELETE FROM " + table(resolution) + RANGE, runId, source, from, to);
    }

    /** Lets go of the statements that adding has prepared. */
    void release() {
        // A statement repeats its last error as it closes.
        inserts.values().forEach(Quietly::close);
        inserts.clear();
    }

    /** Reads every frame of every run, and throws if one is damaged. */
    static void verify(Handle handle) {
        for (Resolution resolution : Resolution.values()) {
            handle.select("SELECT start_at, checksum, data FROM " + table(resolution))
                    .reduceResultSet(0, (unused, row, context) -> checked(row).length);
        }
    }

    /** The series in the last second and the last minute of each source. */
    private static Set<Integer> lastNumbers(Handle handle, String runId) {
        Set<Integer> numbers = new HashSet<>();
        for (String source : handle.select("SELECT DISTINCT source FROM series WHERE run_id = ?", runId)
                .mapTo(String.class)
                .list()) {
            for (Resolution resolution : List.of(Resolution.RAW, Resolution.MINUTE)) {
                handle.select(
                                "SELECT start_at, checksum, data FROM " + table(resolution)
                                        + " WHERE run_id = ? AND source = ? ORDER BY start_at DESC LIMIT 1",
                                runId,
                                source)
                        .map((row, context) -> checked(row))
                        .forEach(data -> numbers.addAll(FrameCodec.numbers(data)));
            }
        }
        return numbers;
    }

    private static byte[] checked(ResultSet row) throws SQLException {
        int expected = row.getInt(2);
        boolean known = !row.wasNull();
        byte[] data = row.getBytes(3);
        if (data == null || (known && checksum(data) != expected)) {
            throw new SQLiteException("a frame does not match its checksum", SQLiteErrorCode.SQLITE_CORRUPT);
        }
        return data;
    }

    private static int checksum(byte[] data) {
        CRC32C crc = new CRC32C();
        crc.update(data);
        return (int) crc.getValue();
    }

    private void insert(Frame frame) {
        byte[] data = FrameCodec.encode(frame, key -> number(new SeriesRows.Entry(frame.source(), key)));
        if (data.length == 0) {
            return;
        }
        try {
            PreparedStatement insert = inserts.get(frame.resolution());
            if (insert == null) {
                insert = handle.getConnection()
                        .prepareStatement("INSERT INTO " + table(frame.resolution()) + " VALUES (?, ?, ?, ?, ?)");
                inserts.put(frame.resolution(), insert);
            }
            insert.setString(1, runId);
            insert.setString(2, frame.source());
            insert.setLong(3, frame.start().toEpochMilli());
            insert.setInt(4, checksum(data));
            insert.setBytes(5, data);
            insert.executeUpdate();
        } catch (SQLException e) {
            throw new UnableToExecuteStatementException(e, null);
        }
    }

    private int number(SeriesRows.Entry entry) {
        Integer number = numbers.get(entry);
        if (number == null) {
            number = SeriesRows.insert(handle, runId, entry);
            remember(entry, number);
        }
        return number;
    }

    private void remember(SeriesRows.Entry entry, int number) {
        numbers.put(entry, number);
        bySource.computeIfAbsent(entry.source(), unused -> new HashMap<>()).put(number, entry.key());
    }
}
