package io.pgsoak.load.workload;

import com.google.common.base.Splitter;
import io.pgsoak.postgres.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A resource of SQL statements, each under a line {@code -- name: NAME}. Further comment lines right below that one
 * describe the statement, and {@code :"schema"} stands for the schema, as it would in psql.
 */
public final class NamedStatements {
    private static final Pattern HEADING = Pattern.compile("(?m)^-- name: ");

    /** One statement. */
    public record Entry(String name, String description, String sql) {}

    private NamedStatements() {}

    public static List<Entry> entries(Class<?> owner, String file, String schema) {
        return Splitter.on(HEADING)
                .splitToStream(Sql.file(owner, file))
                .skip(1)
                .map(section -> entry(section, schema))
                .toList();
    }

    /** The statements by name, in the order of the file. */
    public static Map<String, String> statements(Class<?> owner, String file, String schema) {
        Map<String, String> statements = new LinkedHashMap<>();
        entries(owner, file, schema).forEach(entry -> statements.put(entry.name(), entry.sql()));
        return statements;
    }

    private static Entry entry(String section, String schema) {
        List<String> lines = section.lines().toList();
        List<String> comment = lines.stream()
                .skip(1)
                .takeWhile(line -> line.startsWith("--"))
                .map(line -> line.substring(2).strip())
                .toList();
        String sql = String.join("\n", lines.subList(1 + comment.size(), lines.size()))
                .strip()
                .replaceFirst(";$", "");
        return new Entry(
                lines.get(0).strip(), String.join(" ", comment), sql.replace(":\"schema\"", Sql.identifier(schema)));
    }
}
