package io.pgsoak.sample.log;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.sample.SamplerConnection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The logging collector's files, read through the server by a user who may. */
record RemoteLogFiles(Predicate<String> current) implements LogFiles {
    @Override
    public List<Listed> list(SamplerConnection connection) {
        return connection.rows("log_files").stream()
                .map(row -> new Listed(
                        row.text("name"), row.text("name"), row.whole("size"), current.test(row.text("name"))))
                .toList();
    }

    @Override
    public byte[] read(SamplerConnection connection, String name, long offset, int bytes) {
        return (byte[]) requireNonNullElse(
                connection
                        .rows("log_read", Map.of("name", name, "offset", offset, "bytes", (long) bytes))
                        .get(0)
                        .value("data"),
                new byte[0]);
    }
}
