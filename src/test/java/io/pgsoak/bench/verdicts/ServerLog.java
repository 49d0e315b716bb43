package io.pgsoak.bench.verdicts;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The autovacuums, slow statements, lock waits and errors in a server's log. Times are seconds of the load. */
record ServerLog(List<Vacuum> vacuums, List<Timed> statements, List<Timed> lockWaits, List<Failure> failures) {
    private static final Pattern NEXT_ENTRY = Pattern.compile("\n(?!\t)");
    private static final Pattern ENTRY = Pattern.compile("(\\S+) (\\S+) UTC \\[\\d+] ([A-Z]+): +(.*)", Pattern.DOTALL);
    private static final Pattern VACUUM = Pattern.compile(
            "automatic .*?vacuum .*?of table \"\\w+\\.\\w+\\.(\\w+)\".*?(\\d+) are dead but not yet removable",
            Pattern.DOTALL);
    private static final Pattern STATEMENT = Pattern.compile("duration: ([\\d.]+) ms +(.*)");
    private static final Pattern LOCK_WAIT = Pattern.compile("process \\d+ acquired .* after ([\\d.]+) ms");

    record Vacuum(double at, String table, long rowsLeft, boolean againstWraparound) {}

    record Timed(double end, double seconds, String text) {}

    record Failure(String message, String statement) {}

    static ServerLog parse(String text, Instant start) {
        ServerLog log = new ServerLog(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        String error = null;
        for (String lines : NEXT_ENTRY.split(text, -1)) {
            Matcher entry = ENTRY.matcher(lines);
            if (!entry.matches()) {
                continue;
            }
            Instant time = Instant.parse(entry.group(1) + "T" + entry.group(2) + "Z");
            String level = entry.group(3);
            String message = entry.group(4);
            if (level.equals("ERROR")) {
                error = message;
            } else if (level.equals("STATEMENT") && error != null) {
                log.failures.add(new Failure(error, message));
                error = null;
            } else if (level.equals("LOG")) {
                log.add((time.toEpochMilli() - start.toEpochMilli()) / 1000.0, message);
                error = null;
            }
        }
        return log;
    }

    private void add(double at, String message) {
        Matcher vacuum = VACUUM.matcher(message);
        Matcher statement = STATEMENT.matcher(message);
        Matcher lockWait = LOCK_WAIT.matcher(message);
        if (vacuum.lookingAt()) {
            vacuums.add(new Vacuum(
                    at, vacuum.group(1), Long.parseLong(vacuum.group(2)), message.contains("to prevent wraparound")));
        } else if (statement.lookingAt()) {
            statements.add(new Timed(at, Double.parseDouble(statement.group(1)) / 1000, statement.group(2)));
        } else if (lockWait.lookingAt()) {
            lockWaits.add(new Timed(at, Double.parseDouble(lockWait.group(1)) / 1000, message));
        }
    }
}
