package io.pgsoak.load.psql;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import io.pgsoak.load.pgbench.script.ScriptException;
import io.pgsoak.load.pgbench.script.ScriptLexer;
import io.pgsoak.model.Format;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** Reads a file of any size piece by piece, with the rows of a {@code COPY} as they come. */
final class PsqlReader implements Closeable {
    static final int MAX_STATEMENT_CHARS = 32 << 20;
    private static final int CHUNK = 1 << 17;

    /**
     * A statement, or a command without its backslash.
     *
     * @param open whether a command follows in place of its semicolon
     */
    record Piece(boolean isCommand, String text, boolean open) {}

    /** Takes text. */
    @FunctionalInterface
    interface Sink {
        void accept(String text) throws SQLException;
    }

    private final Reader in;
    private final Consumer<String> read;
    private final IntConsumer advanced;
    private String buffer = "";
    private ScriptLexer lexer = new ScriptLexer("");
    private int consumed;
    private int linesBefore;
    private boolean ended;
    private String held = "";
    private @Nullable Boolean endsInReturns;

    /** Takes who sees all of its text, in which each line ends in a line feed, and who counts what has been dealt with. */
    PsqlReader(Path file, Consumer<String> read, IntConsumer advanced) throws IOException {
        BOMInputStream bytes = BOMInputStream.builder()
                .setInputStream(new BufferedInputStream(Files.newInputStream(file)))
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        // Strictly, since a dump may rightly hold the character that stands for a wrong byte.
        in = new InputStreamReader(
                bytes,
                Charset.forName(requireNonNullElse(bytes.getBOMCharsetName(), "UTF-8"))
                        .newDecoder());
        this.read = read;
        this.advanced = advanced;
    }

    /** The line on which the last piece begins, even if it could not be read. */
    int line() {
        return linesBefore + lexer.line();
    }

    Optional<Piece> next() throws IOException {
        while (true) {
            try {
                Optional<ScriptLexer.Piece> piece = lexer.next();
                // What reaches the end of the buffer may go on beyond it.
                if (ended || lexer.position() < buffer.length() - 1) {
                    advance(lexer.position());
                    return piece.map(found -> new Piece(
                            found.isCommand(), found.text(), !found.isCommand() && buffer.startsWith("\\", consumed)));
                }
            } catch (ScriptException e) {
                if (ended) {
                    throw e;
                }
            }
            if (buffer.length() - consumed > MAX_STATEMENT_CHARS) {
                throw new ScriptException("a statement is longer than " + Format.bytes(MAX_STATEMENT_CHARS)
                        + ", or a quote is not closed");
            }
            refill();
        }
    }

    /** Passes on the lines that follow the present one, up to the one that ends a {@code COPY}. */
    void rows(Sink sink) throws IOException, SQLException {
        while (buffer.indexOf('\n', consumed) < 0 && !ended && buffer.length() - consumed < MAX_STATEMENT_CHARS) {
            refill();
        }
        consumed = buffer.indexOf('\n', consumed) < 0 ? buffer.length() : buffer.indexOf('\n', consumed);
        // The line feed before the first row is no part of them, but the end is known by it if there is no row.
        for (int skip = 1; ; refill()) {
            int end = (ended ? buffer + "\n" : buffer).indexOf("\n\\.\n", consumed);
            if (end >= 0) {
                sink.accept(buffer.substring(consumed + skip, end + 1));
                advance(end + 3);
                restart("");
                return;
            }
            if (ended) {
                throw new ScriptException("the file ends within the rows of this COPY, before their \\. line");
            }
            int safe = buffer.length() - 3;
            safe -= safe > 0 && Character.isHighSurrogate(buffer.charAt(safe - 1)) ? 1 : 0;
            if (safe > consumed) {
                sink.accept(buffer.substring(consumed + skip, safe));
                advance(safe);
                skip = 0;
            }
        }
    }

    /** Passes on all of the file. */
    void all(Sink sink) throws IOException, SQLException {
        while (!ended) {
            refill();
            advance(buffer.length());
            sink.accept(buffer.substring(0, consumed));
        }
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    /** Doubles what is left, so that a long statement is not read over and over. */
    private void refill() throws IOException {
        char[] chars = new char[Math.max(CHUNK, buffer.length() - consumed)];
        int count = IOUtils.read(in, chars);
        ended = count < chars.length;
        String more = held + new String(chars, 0, count);
        // The last character may be half of a line's end, or of a surrogate pair.
        char last = ended ? ' ' : more.charAt(more.length() - 1);
        held = last == '\r' || Character.isHighSurrogate(last) ? String.valueOf(last) : "";
        more = more.substring(0, more.length() - held.length());
        if (more.indexOf('\0') >= 0) {
            throw new CharacterCodingException();
        }
        String plain = more.replace("\r\n", "\n");
        read.accept(plain);
        // In a file whose first line ends otherwise, a carriage return is a part of some value.
        endsInReturns = requireNonNullElse(endsInReturns, more.startsWith("\r\n", more.indexOf('\n') - 1));
        more = endsInReturns ? plain : more;
        restart(buffer.isEmpty() && !more.contains("\n") ? more.replace('\r', '\n') : more);
    }

    private void advance(int to) {
        advanced.accept(to - consumed);
        consumed = to;
    }

    private void restart(String more) {
        linesBefore += CharMatcher.is('\n').countIn(buffer.substring(0, consumed));
        buffer = buffer.substring(consumed) + more;
        consumed = 0;
        lexer = new ScriptLexer(buffer);
    }
}
