package io.pgsoak.capture.source;

import io.pgsoak.load.pgbench.script.ScriptLexer;
import io.pgsoak.model.Format;
import io.pgsoak.os.Program;
import io.pgsoak.postgres.server.Installation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The source's schema, as statements for before and after the data.
 *
 * @param origin how it was read, and why so
 */
public record SchemaDump(List<String> early, List<String> late, String origin) {
    /** pg_dump holds a lock on every table at once, and would fill the server's table of locks. */
    private static final int MAX_LOCKS = 2000;

    private static final Duration MAX_TIME = Duration.ofSeconds(45);
    /** What would reach another server or needs a role, and what is not the application's. */
    private static final Pattern LEFT_OUT = Pattern.compile(
            "(?s)SET |SELECT pg_catalog\\.set_config|(CREATE|ALTER) (SERVER|USER MAPPING|FOREIGN|EVENT TRIGGER|POLICY|PUBLICATION|SUBSCRIPTION) "
                    + "|ALTER TABLE .* ROW LEVEL SECURITY$|CREATE EXTENSION IF NOT EXISTS pg_stat_statements |CREATE TABLE \\S+\\.pgsoak_(dataset|load_steps) "
                    + "|ALTER TABLE ONLY \\S+\\.pgsoak_(dataset|load_steps)\\s|CREATE SCHEMA twin$|CREATE (OR REPLACE )?(FUNCTION|PROCEDURE|SEQUENCE) twin\\.");

    record Definition(boolean late, String sql) {}

    public static SchemaDump read(SourceDatabase source, Observation seen) throws InterruptedException {
        List<SourceTable> tables = seen.catalog().tables();
        String obstacle;
        if (source.isPooled()) {
            obstacle = "pg_dump would leave its settings in the pooler's sessions";
        } else if (!tables.stream().allMatch(SourceTable::readable)) {
            obstacle = "pg_dump needs SELECT on every table";
        } else if (tables.size() > MAX_LOCKS) {
            obstacle = "pg_dump would lock " + Format.count(tables.size(), "table") + " at once";
        } else {
            Optional<Path> program = Installation.client("pg_dump", seen.major());
            obstacle = "there is no pg_dump of version " + seen.major() + " or later";
            try {
                if (program.isPresent()) {
                    return new SchemaDump(
                            dump(program.get(), source, "pre-data"),
                            dump(program.get(), source, "post-data"),
                            "by pg_dump");
                }
            } catch (IOException e) {
                obstacle = "pg_dump failed: " + e.getMessage();
            }
        }
        List<Definition> all = source.read("definitions", Definition.class, Map.of());
        return new SchemaDump(
                kept(all.stream().filter(definition -> !definition.late).map(Definition::sql)),
                kept(all.stream().filter(Definition::late).map(Definition::sql)),
                "from the catalog, without rules, aggregates, operators, casts, collations and statistics objects, since "
                        + obstacle);
    }

    private static List<String> dump(Path program, SourceDatabase source, String section)
            throws IOException, InterruptedException {
        Path file = Files.createTempFile("pgsoak", ".sql");
        try {
            Program.Result result = Program.run(
                    List.of(
                            program.toString(),
                            "--section=" + section,
                            "--file=" + file,
                            "--encoding=UTF8",
                            "--lock-wait-timeout=2000",
                            "--no-password",
                            "--no-owner",
                            "--no-privileges",
                            "--no-comments",
                            "--no-publications",
                            "--no-subscriptions",
                            "--no-security-labels",
                            "--no-tablespaces",
                            "--schema-only"),
                    source.database().clientEnvironment(),
                    MAX_TIME);
            if (!result.succeeded()) {
                throw new IOException(Program.summaryText(result.output()));
            }
            ScriptLexer lexer = new ScriptLexer(Files.readString(file));
            return kept(Stream.generate(lexer::next)
                    .takeWhile(Optional::isPresent)
                    .flatMap(Optional::stream)
                    .filter(piece -> !piece.isCommand())
                    .map(ScriptLexer.Piece::text));
        } finally {
            Files.deleteIfExists(file);
        }
    }

    private static List<String> kept(Stream<String> statements) {
        return statements.filter(sql -> !LEFT_OUT.matcher(sql).lookingAt()).toList();
    }
}
