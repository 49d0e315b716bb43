package io.pgsoak.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Joiner;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.postgresql.core.Parser;

/** SQL text: names made safe to put in it, files of it, and queries for a single value. */
public final class Sql {
    private Sql() {}

    /**
     * A quoted identifier. Punctuation is written as a Unicode escape, so that neither a dollar-quoted body around the
     * name nor a driver that looks for parameters can take any of it for syntax.
     */
    public static String identifier(String name) {
        StringBuilder escaped = new StringBuilder();
        name.codePoints().forEach(c -> {
            if (c > 127 || c == '_' || Character.isLetterOrDigit(c)) {
                escaped.appendCodePoint(c);
            } else {
                escaped.append(String.format(Locale.ROOT, "\\%04X", c));
            }
        });
        return (name.contentEquals(escaped) ? "\"" : "U&\"") + escaped + "\"";
    }

    /** A string constant, which reads the same whatever {@code standard_conforming_strings} is. */
    public static String literal(String text) {
        return (text.contains("\\") ? "E'" : "'") + text.replace("\\", "\\\\").replace("'", "''") + "'";
    }

    /** The literal of an array of numbers, such as OIDs. */
    public static String array(Collection<?> numbers) {
        return "{" + Joiner.on(',').join(numbers) + "}";
    }

    /** A file from the resources beside a class. */
    public static String file(Class<?> owner, String name) {
        return find(owner, name).orElseThrow(() -> new IllegalStateException(name + " is missing from the jar"));
    }

    /**
     * Of the files {@code name.13.sql}, {@code name.17.sql} and so on, those that are not too new for a server, newest
     * first.
     */
    public static List<String> filesFor(Class<?> owner, String name, ServerVersion version) {
        return IntStream.iterate(version.major(), major -> major >= ServerVersion.OLDEST, major -> major - 1)
                .boxed()
                .flatMap(major -> find(owner, name + "." + major + ".sql").stream())
                .toList();
    }

    /** Splits text at the semicolons that end statements, as the JDBC driver would. */
    public static List<String> statements(String sql) {
        try {
            return Parser.parseJdbcSql(sql, true, false, true, false, false).stream()
                    .map(query -> query.nativeSql)
                    .toList();
        } catch (SQLException e) {
            throw Failures.explain("Cannot split the SQL into statements", e);
        }
    }

    /** The one value of a query's one row. */
    public static boolean isTrue(Handle handle, String query, Object... arguments) {
        return handle.select(query, arguments).mapTo(boolean.class).one();
    }

    public static String text(Handle handle, String query, Object... arguments) {
        return handle.select(query, arguments).mapTo(String.class).one();
    }

    public static long number(Handle handle, String query, Object... arguments) {
        return handle.select(query, arguments).mapTo(long.class).one();
    }

    private static Optional<String> find(Class<?> owner, String name) {
        try (InputStream in = owner.getResourceAsStream(name)) {
            return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
