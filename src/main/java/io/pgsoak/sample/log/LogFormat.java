package io.pgsoak.sample.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The three formats of the server's log. */
enum LogFormat {
    STDERR,
    CSVLOG,
    JSONLOG;

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final CsvMapper CSV = new CsvMapper();
    private static final int CSV_MESSAGE = 13;
    private static final int CSV_CONTEXT = 18;

    /** Whatever log_line_prefix is, the first severity on a line ends it. A verbose log puts the SQLSTATE next. */
    private static final Pattern SEVERITY = Pattern.compile("(?s)([A-Z]+):  (?:[0-9A-Z]{5}: )?(.*)");

    /** A CSV record begins with its time. Looking for that, unlike counting quotes, finds its feet after a skip. */
    private static final Pattern CSV_START = Pattern.compile("\n(?=[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9:.]{12} [^,\n]*,)");

    /** In the plain format, a line that begins with a tab continues the one before. */
    private static final Pattern LINE_START = Pattern.compile("\n(?!\t)");

    static LogFormat of(String fileName) {
        return fileName.matches(".*\\.json(\\.[0-9]+)?")
                ? JSONLOG
                : fileName.matches(".*\\.csv(\\.[0-9]+)?") ? CSVLOG : STDERR;
    }

    /** The most exact of the formats in {@code log_destination}. */
    static LogFormat best(String destinations) {
        String lower = destinations.toLowerCase(Locale.ROOT);
        return lower.contains("jsonlog") ? JSONLOG : lower.contains("csvlog") ? CSVLOG : STDERR;
    }

    /** Passes on the entries that may be about vacuum or checkpoints, and returns how many bytes it has used. */
    int parse(byte[] data, Consumer<LogEntry> consumer) {
        // One character for each byte, so that offsets hold whatever the encoding of the messages.
        String text = new String(data, java.nio.charset.StandardCharsets.ISO_8859_1);
        int used = text.lastIndexOf('\n') + 1;
        List<String> records = new ArrayList<>(
                Splitter.on(this == CSVLOG ? CSV_START : LINE_START).splitToList(text.substring(0, used)));
        String last = records.get(records.size() - 1);
        if (this == CSVLOG && last.chars().filter(c -> c == '"').count() % 2 == 1) {
            records.remove(records.size() - 1);
            used -= last.length();
        }
        for (int i = 0; i < records.size(); i++) {
            String record = records.get(i);
            if (record.contains("vacuum") || record.contains("checkpoint") || record.contains("restartpoint")) {
                entry(decode(record), i + 1 < records.size() ? decode(records.get(i + 1)) : "")
                        .ifPresent(consumer);
            }
        }
        return used;
    }

    private Optional<LogEntry> entry(String record, String next) {
        try {
            return switch (this) {
                case STDERR -> plain(record, next);
                case CSVLOG ->
                    Optional.of(CSV.readValue(record, String[].class))
                            .filter(fields -> fields.length > CSV_CONTEXT)
                            .map(fields -> new LogEntry(fields[0], fields[CSV_MESSAGE], fields[CSV_CONTEXT]));
                case JSONLOG ->
                    Optional.of(JSON.readTree(record))
                            .map(fields -> new LogEntry(
                                    fields.path("timestamp").asText(),
                                    fields.path("message").asText(),
                                    fields.path("context").asText()));
            };
        } catch (JsonProcessingException e) {
            // The rest of an entry whose beginning was skipped.
            return Optional.empty();
        }
    }

    private static Optional<LogEntry> plain(String record, String next) {
        Matcher line = SEVERITY.matcher(record);
        if (!line.find() || !Set.of("LOG", "ERROR").contains(line.group(1))) {
            return Optional.empty();
        }
        Matcher following = SEVERITY.matcher(next);
        return Optional.of(new LogEntry(
                record.substring(0, line.start()),
                line.group(2),
                following.find() && following.group(1).equals("CONTEXT") ? following.group(2) : ""));
    }

    private static String decode(String bytes) {
        return new String(bytes.getBytes(java.nio.charset.StandardCharsets.ISO_8859_1), UTF_8).stripTrailing();
    }
}
