package io.pgsoak.report.analyze.input;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The lines of one file, streamed and cleaned of what is not text, with messages that say where. */
public final class LineReader {
    public static final int MAX_LINE = 1 << 16;

    private static final int MAX_HEAD_CHARS = 4 << 20;
    private static final int MAX_NOTES = 5;
    private static final Pattern NOT_TEXT = Pattern.compile("\\e\\[[0-9;?]{0,40}[A-Za-z]|[\\p{Cc}\\p{Cf}&&[^\\t]]");

    private record Line(String text, boolean ended) {}

    private final String name;
    private final Consumer<String> notes;
    private final Reader reader;
    private final char[] buffer = new char[2 * MAX_LINE];
    private final Deque<Line> ahead = new ArrayDeque<>();
    private int from;
    private int to;
    private boolean afterReturn;
    private long number;
    private boolean ended = true;
    private int noted;

    /** Takes the name by which messages call the file, and where remarks on it go. */
    public LineReader(String name, InputStream in, Consumer<String> notes) {
        this.name = name;
        this.notes = notes;
        try {
            reader = FileDecoder.open(in);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    public String name() {
        return name;
    }

    /** Up to so many of the lines to come, which stay to be read. */
    public List<String> peek(int most) {
        long chars = ahead.stream().mapToLong(line -> line.text().length()).sum();
        while (ahead.size() < most && chars < MAX_HEAD_CHARS) {
            Line line = read();
            if (line == null) {
                break;
            }
            ahead.add(line);
            chars += line.text().length();
        }
        return ahead.stream().limit(most).map(Line::text).toList();
    }

    /** The next line; null after the last. */
    public @Nullable String next() {
        Line line = ahead.isEmpty() ? read() : ahead.remove();
        if (line == null) {
            return null;
        }
        number++;
        ended = line.ended();
        return line.text();
    }

    public void skip(int count) {
        for (int i = 0; i < count; i++) {
            next();
        }
    }

    /** The number of the line last read, from 1. */
    public long number() {
        return number;
    }

    /** Whether the file ends in the line last read with no line end, as when its writer was cut off. */
    public boolean mayBeCut() {
        return !ended;
    }

    /** Passes over a row that makes no sense if it is the last, which may be cut short, and refuses any other. */
    public void damaged(String problem) {
        if (!mayBeCut() && !peek(2).stream().allMatch(String::isBlank)) {
            throw wrong(problem, "Correct or remove that line.");
        }
        note("the last line is cut short, and is left out");
    }

    public SoakException wrong(String problem, String hint) {
        return wrong(number, problem, hint);
    }

    public SoakException wrong(long line, String problem, String hint) {
        return SoakException.badInput(name + ", line " + line + ": " + problem + ".", hint);
    }

    public void note(String remark) {
        note(number, remark);
    }

    public void note(long line, String remark) {
        if (noted < MAX_NOTES) {
            notes.accept(name + ", line " + line + ": " + remark + ".");
        } else if (noted == MAX_NOTES) {
            notes.accept(name + ": further remarks are not shown.");
        }
        noted = Math.min(noted, MAX_NOTES) + 1;
    }

    private @Nullable Line read() {
        if (afterReturn && (from < to || fill()) && buffer[from] == '\n') {
            from++;
        }
        boolean plain = true;
        for (int length = 0; length <= MAX_LINE; length++) {
            length = endOfPlain(from + length, Math.min(to, from + MAX_LINE)) - from;
            if (from + length == to && !fill()) {
                afterReturn = false;
                return length == 0 ? null : take(length, plain, false);
            }
            char c = buffer[from + length];
            if (c < ' ' || c > '~') {
                if (c == '\n' || c == '\r') {
                    afterReturn = c == '\r';
                    return take(length, plain, true);
                }
                plain &= c == '\t';
            }
        }
        throw wrong(
                number + ahead.size() + 1,
                "it is longer than " + Format.count(MAX_LINE, "character"),
                "If this is a benchmark's output, remove that line.");
    }

    private int endOfPlain(int start, int limit) {
        char[] text = buffer;
        int at = start;
        while (at < limit && text[at] >= ' ' && text[at] <= '~') {
            at++;
        }
        return at;
    }

    private Line take(int length, boolean plain, boolean lineEnd) {
        String text = new String(buffer, from, length);
        from += lineEnd ? length + 1 : length;
        return new Line(
                plain ? text : Normalizer.normalize(NOT_TEXT.matcher(text).replaceAll(""), Normalizer.Form.NFKC),
                lineEnd);
    }

    private boolean fill() {
        System.arraycopy(buffer, from, buffer, 0, to - from);
        to -= from;
        from = 0;
        try {
            int count = reader.read(buffer, to, buffer.length - to);
            to += Math.max(0, count);
            return count > 0;
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private SoakException unreadable(IOException error) {
        long line = number + ahead.size() + 1;
        if (error instanceof EOFException) {
            return wrong(
                    line,
                    "the compressed data is cut off here or soon after",
                    "Copy the file again, or analyze what there is: zcat FILE | pgsoak analyze -");
        }
        return SoakException.badInput(
                "Cannot read " + name + (line > 1 ? " past line " + line : "") + ": " + error.getMessage() + ".",
                "Give a text file, plain or packed with gzip or xz.");
    }
}
