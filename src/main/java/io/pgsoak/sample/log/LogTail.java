package io.pgsoak.sample.log;

import io.pgsoak.sample.SamplerConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Follows a log's files through new files, renames and truncation, from where they ended when it first saw them. */
final class LogTail {
    /** A log that grows faster than this in one turn is skipped ahead, so that following it never falls behind. */
    static final int MAX_BYTES_A_TURN = 4 << 20;

    private final LogFiles files;
    private final Map<Object, Long> offsets = new HashMap<>();
    private boolean begun;
    private boolean skipped;

    LogTail(LogFiles files) {
        this.files = files;
    }

    /** Whether any of the log has had to be skipped. */
    boolean hasSkipped() {
        return skipped;
    }

    /** The whole entries that were added since the last call. */
    List<LogEntry> read(SamplerConnection connection) {
        List<LogEntry> entries = new ArrayList<>();
        List<LogFiles.Listed> listed = files.list(connection);
        offsets.keySet()
                .retainAll(listed.stream().map(LogFiles.Listed::identity).collect(Collectors.toSet()));
        for (LogFiles.Listed file : listed) {
            // A file that was renamed is read to its end, but a copy that was made of one is not read again.
            if (file.current() || offsets.containsKey(file.identity())) {
                long offset = offsets.getOrDefault(file.identity(), begun ? 0 : file.bytes());
                offsets.put(file.identity(), read(connection, file, offset > file.bytes() ? 0 : offset, entries));
            }
        }
        begun = true;
        return entries;
    }

    /** Returns the offset to go on from. An entry that is only partly written is left for the next turn. */
    private long read(SamplerConnection connection, LogFiles.Listed file, long offset, List<LogEntry> entries) {
        long waiting = file.bytes() - offset;
        if (waiting == 0) {
            return offset;
        }
        byte[] data = files.read(connection, file.name(), offset, (int) Math.min(waiting, MAX_BYTES_A_TURN));
        int used = LogFormat.of(file.name()).parse(data, entries::add);
        if (waiting > MAX_BYTES_A_TURN) {
            skipped = true;
            return file.bytes();
        }
        return offset + used;
    }
}
