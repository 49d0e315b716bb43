package io.pgsoak.diagnosis.stats;

import com.google.common.base.Splitter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How often a profiler saw each call stack.
 *
 * @param counts by the frames of a stack, outermost first, with semicolons between them
 */
public record StackCounts(SortedMap<String, Long> counts) {
    private static final int DEEPEST = 256;
    private static final int MAX_STACKS = 200_000;
    private static final Pattern FRAME = Pattern.compile("(?s)\\s+[0-9a-f]+ (.*) \\((.*)\\)");
    private static final Pattern FOLDED = Pattern.compile("(.+) ([0-9]{1,15})");

    /** Reads what {@code perf script -F comm,ip,sym,dso} prints: a name, its frames from the innermost, and an empty line. */
    public static StackCounts ofPerfScript(Stream<String> lines) {
        SortedMap<String, Long> counts = new TreeMap<>();
        Deque<String> frames = new ArrayDeque<>();
        Stream.concat(lines, Stream.of("")).forEachOrdered(line -> {
            Matcher frame = FRAME.matcher(line);
            if (line.endsWith(")") && frame.matches()) {
                String name = name(frame.group(1), frame.group(2));
                // Functions without a name would otherwise make towers that say nothing.
                if (frames.size() < DEEPEST && !(name.startsWith("[") && name.equals(frames.peekFirst()))) {
                    frames.addFirst(name);
                }
            } else if (!frames.isEmpty()) {
                add(counts, String.join(";", frames), 1);
                frames.clear();
            }
        });
        return new StackCounts(counts);
    }

    /** Reads what {@link #folded} wrote, and passes over any other line. */
    public static StackCounts ofFolded(Stream<String> lines) {
        SortedMap<String, Long> counts = new TreeMap<>();
        lines.map(FOLDED::matcher)
                .filter(Matcher::matches)
                .forEachOrdered(line -> add(counts, line.group(1), Long.parseLong(line.group(2))));
        return new StackCounts(counts);
    }

    /** The form that other tools for flame graphs read. */
    public String folded() {
        return counts.entrySet().stream()
                .map(stack -> stack.getKey() + " " + stack.getValue() + "\n")
                .collect(Collectors.joining());
    }

    public long samples() {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }

    public StackCounts plus(StackCounts other) {
        SortedMap<String, Long> sum = new TreeMap<>(counts);
        other.counts.forEach((stack, count) -> add(sum, stack, count));
        return new StackCounts(sum);
    }

    /** Outermost first. */
    public static List<String> frames(String stack) {
        return Splitter.on(';').limit(DEEPEST).splitToList(stack);
    }

    private static void add(Map<String, Long> counts, String stack, long count) {
        counts.merge(counts.size() < MAX_STACKS || counts.containsKey(stack) ? stack : "[others]", count, Long::sum);
    }

    private static String name(String symbol, String file) {
        String base = file.substring(file.lastIndexOf('/') + 1);
        return (!symbol.equals("[unknown]") ? symbol : base.startsWith("[") ? base : "[" + base + "]")
                .replace(';', ':');
    }
}
