package io.pgsoak.sample.log;

import static com.google.common.base.Preconditions.checkState;

import io.pgsoak.fuzz.Subject;
import java.time.Instant;
import java.util.List;

/** The server's log, for the fuzzer. */
public final class LogSubjects {
    private static final String TIME = "2026-03-04 10:00:00.123 UTC";
    private static final Instant NOW = Instant.parse("2026-03-04T10:00:05Z");
    private static final LogEvents EVENTS = new LogEvents("db", "UTC");
    private static final String CONTEXT = "automatic vacuum of table \"db.public.t\"";
    private static final List<String> MESSAGES = List.of(
            CONTEXT + ": index scans: 1\npages: 0 removed, 45 remain\n"
                    + "tuples: 10 removed, 90 remain, 5 are dead but not yet removable\n"
                    + "WAL usage: 3 records, 1 full page images, 812 bytes\nsystem usage: elapsed: 0.25 s",
            "canceling autovacuum task",
            "checkpoint complete: wrote 7 buffers (0.1%); write=1.5 s, sync=0.1 s, total=1.7 s; distance=64 kB");

    private LogSubjects() {}

    public static List<Subject> all() {
        return List.of(
                of("log-stderr", LogFormat.STDERR, "%s [7] LOG:  %s\n%1$s [7] CONTEXT:  %3$s\n", "\"", "\n\t"),
                of(
                        "log-csv",
                        LogFormat.CSVLOG,
                        "%s,,,7,,a.7,1,,,,0,LOG,00000,\"%s\",,,,,\"%s\",,,,\"\"\n",
                        "\"\"",
                        "\n"),
                of(
                        "log-json",
                        LogFormat.JSONLOG,
                        "{\"timestamp\":\"%s\",\"message\":\"%s\",\"context\":\"%s\"}\n",
                        "\\\"",
                        "\\n"));
    }

    private static Subject of(String name, LogFormat format, String entry, String quote, String lineEnd) {
        List<String> seeds = MESSAGES.stream()
                .map(message -> entry.formatted(
                        TIME, message.replace("\"", quote).replace("\n", lineEnd), CONTEXT.replace("\"", quote)))
                .toList();
        return Subject.ofBytes(name, 50, seeds, bytes -> {
            int used = format.parse(bytes, found -> EVENTS.of(found, NOW));
            checkState(used >= 0 && used <= bytes.length, "it has used %s bytes", used);
        });
    }
}
