package io.pgsoak.sample.host;

import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the disk of a {@code pg_wal} whose link we may not read: it is one that loses room whenever that directory grows. */
final class WalDiskFinder {
    /** The two are not read at quite the same moment, and other files come and go. */
    private static final double MIN_SHARE = 0.6;

    private Map<Path, Long> free = Map.of();
    private long walBytes;
    private long grown;

    /** Of that growth, how much each file system has lost at the same time. */
    private final Map<Path, Long> matched = new HashMap<>();

    /** Returns the file systems that it may be on; none until it has grown. */
    List<Path> advance(List<Path> candidates, long size) {
        long growth = free.isEmpty() ? 0 : Math.max(0, size - walBytes);
        Map<Path, Long> before = free;
        free = Maps.toMap(candidates, path -> path.toFile().getUsableSpace());
        walBytes = size;
        grown += growth;
        matched.keySet().retainAll(candidates);
        free.forEach((path, bytes) -> matched.merge(
                path, Longs.constrainToRange(before.getOrDefault(path, 0L) - bytes, 0, growth), Long::sum));
        return candidates.stream()
                .filter(path -> grown > 0 && matched.getOrDefault(path, 0L).doubleValue() >= MIN_SHARE * (double) grown)
                .toList();
    }
}
