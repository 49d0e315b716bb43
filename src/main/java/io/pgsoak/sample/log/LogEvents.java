package io.pgsoak.sample.log;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns the server's messages about autovacuum and checkpoints into events, with their figures. */
final class LogEvents {
    private static final Pattern VACUUM = Pattern.compile(
            "(?s)automatic (?:aggressive )?vacuum (to prevent wraparound )?of table \"(.*?)\": index scans");
    private static final Pattern CANCELLED_ON = Pattern.compile("automatic \\w+ of table \"(.*)\"");
    private static final Pattern CHECKPOINT =
            Pattern.compile("(?:checkpoint|restartpoint) (starting|complete)|checkpoints are occurring too frequently");
    private static final Pattern TIME =
            Pattern.compile("([0-9]{4}-[0-9]{2}-[0-9]{2}) ([0-9]{2}:[0-9]{2}:[0-9]{2}(?:\\.[0-9]{3})?)");
    private static final Duration MAX_LINE_AGE = Duration.ofMinutes(15);
    private static final int MAX_TEXT = 500;

    private static final Map<String, Pattern> VACUUM_FIGURES = Map.ofEntries(
            Map.entry("indexScans", figure("index scans: #")),
            Map.entry("rowsRemoved", figure("tuples: # removed")),
            Map.entry("rowsRemaining", figure("tuples: [0-9]+ removed, # remain")),
            Map.entry("rowsNotRemovable", figure(" # are dead but not yet removable")),
            Map.entry("pagesRemaining", figure("pages: [0-9]+ removed, # remain")),
            Map.entry("pagesScanned", figure("pages: [0-9]+ removed, [0-9]+ remain, # scanned")),
            Map.entry("bufferHits", figure("buffer usage: # hits")),
            Map.entry("bufferMisses", figure("buffer usage: [0-9]+ hits, # (?:misses|reads)")),
            Map.entry("buffersDirtied", figure("buffer usage: .*?, # dirtied")),
            Map.entry("walBytes", figure("WAL usage: .*?, # bytes")),
            Map.entry("seconds", figure("elapsed: # s")));

    private static final Map<String, Pattern> CHECKPOINT_FIGURES = Map.of(
            "buffers", figure("wrote # buffers"),
            "writeSeconds", figure("write=# s"),
            "syncSeconds", figure("sync=# s"),
            "seconds", figure("total=# s"),
            "distanceKilobytes", figure("distance=# kB"));

    private final String database;
    private final Optional<ZoneId> zone;

    LogEvents(String database, String logTimezone) {
        this.database = database;
        this.zone = ZoneId.getAvailableZoneIds().contains(logTimezone)
                ? Optional.of(ZoneId.of(logTimezone))
                : Optional.empty();
    }

    Optional<Event> of(LogEntry entry, Instant now) {
        String message = entry.message();
        Matcher vacuum = VACUUM.matcher(message);
        if (vacuum.lookingAt()) {
            Map<String, Double> figures = figures(VACUUM_FIGURES, message.substring(vacuum.end(2)));
            figures.put("toPreventWraparound", vacuum.group(1) == null ? 0.0 : 1.0);
            String text = (vacuum.group(1) == null ? "An autovacuum" : "An autovacuum to prevent wraparound")
                    + " removed " + Format.count(figures.getOrDefault("rowsRemoved", 0.0), "dead row")
                    + ", and had to leave " + Format.number(figures.getOrDefault("rowsNotRemovable", 0.0)) + ".";
            return table(vacuum.group(2))
                    .map(table -> lasting(Event.Kind.AUTOVACUUM, time(entry, now), table, text, figures));
        }
        if (message.startsWith("canceling autovacuum task")) {
            Matcher on = CANCELLED_ON.matcher(entry.context());
            return (on.find() ? table(on.group(1)) : Optional.of("unknown"))
                    .map(table -> Event.of(
                            Event.Kind.AUTOVACUUM_CANCELLED,
                            time(entry, now),
                            table,
                            "An autovacuum gave way to a lock."));
        }
        Matcher checkpoint = CHECKPOINT.matcher(message);
        if (checkpoint.lookingAt()) {
            String text = Format.oneLine(message.substring(0, Math.min(message.length(), MAX_TEXT)));
            return Optional.of(lasting(
                    Event.Kind.CHECKPOINT_LOGGED,
                    time(entry, now),
                    requireNonNullElse(checkpoint.group(1), "too_frequent"),
                    text,
                    figures(CHECKPOINT_FIGURES, message)));
        }
        return Optional.empty();
    }

    /** The log names a table as database.schema.table, unquoted. One of another database is none of ours. */
    private Optional<String> table(String logged) {
        return logged.startsWith(database + ".")
                ? Optional.of(logged.substring(database.length() + 1))
                : Optional.empty();
    }

    /** The entry's own time, unless it has none or the server's clock is too far from ours for it to be of use. */
    private Instant time(LogEntry entry, Instant now) {
        Matcher time = TIME.matcher(entry.time());
        try {
            if (zone.isPresent() && time.find()) {
                Instant logged = LocalDateTime.parse(time.group(1) + "T" + time.group(2))
                        .atZone(zone.get())
                        .toInstant();
                return logged.isAfter(now) || logged.isBefore(now.minus(MAX_LINE_AGE)) ? now : logged;
            }
            return now;
        } catch (DateTimeException e) {
            return now;
        }
    }

    /** Work is logged when it ends, with how long it took. */
    private static Event lasting(
            Event.Kind kind, Instant end, String subject, String text, Map<String, Double> figures) {
        Double seconds = figures.get("seconds");
        return seconds == null
                ? new Event(kind, end, null, subject, text, figures)
                : new Event(kind, end.minusMillis(Math.round(seconds * 1000)), end, subject, text, figures);
    }

    private static Map<String, Double> figures(Map<String, Pattern> patterns, String message) {
        Map<String, Double> figures = new HashMap<>();
        patterns.forEach((name, pattern) -> pattern.matcher(message)
                .results()
                .findFirst()
                .ifPresent(found -> figures.put(name, Double.valueOf(found.group(1)))));
        return figures;
    }

    private static Pattern figure(String template) {
        return Pattern.compile(template.replace("#", "([0-9]{1,15}(?:\\.[0-9]{1,9})?)"));
    }
}
