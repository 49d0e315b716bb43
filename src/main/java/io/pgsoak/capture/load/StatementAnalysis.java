package io.pgsoak.capture.load;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.pgsoak.capture.data.TwinTable;
import io.pgsoak.capture.data.TwinTables;
import io.pgsoak.capture.source.Observation;
import io.pgsoak.capture.source.SourceCatalog;
import io.pgsoak.capture.sql.ReadQuery;
import io.pgsoak.capture.sql.TableName;
import io.pgsoak.capture.sql.Tokens;
import io.pgsoak.capture.sql.WriteClause;
import io.pgsoak.model.Format;
import io.pgsoak.postgres.Sql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds what each of the source's statements may write, and keeps those that only read. */
final class StatementAnalysis {
    private static final int DEEPEST = 5;
    /** Each takes a parse on the source. */
    private static final int MAX_READS = 1000;

    private final TwinTables tables;
    private final ListMultimap<String, SourceCatalog.Routine> routines;
    private final Map<String, Tokens> bodies = new HashMap<>();
    private final BiPredicate<String, String> parses;
    private final Multiset<String> schemas = HashMultiset.create();
    private int reads;

    /** Takes what tells whether the source can parse a query, on a search path. */
    StatementAnalysis(TwinTables tables, SourceCatalog catalog, BiPredicate<String, String> parses) {
        this.tables = tables;
        this.parses = parses;
        routines = Multimaps.index(catalog.routines(), SourceCatalog.Routine::name);
    }

    /** The commonest first. */
    List<SourceStatement> analyze(List<Observation.Statement> entries) {
        Map<String, SourceStatement> byText = new LinkedHashMap<>();
        for (Observation.Statement entry : entries) {
            Tokens tokens = Tokens.of(entry.text());
            // Foreign keys send statements of their own, and so does any pgsoak that watches.
            if (tokens.size() > 0
                    && !(tokens.has("only") && entry.text().contains(" OPERATOR(pg_catalog.=) "))
                    && !tokens.has("pgsoak_result pgsoak_row pgsoak_plan")) {
                SourceStatement statement =
                        byText.computeIfAbsent(tokens.withoutConstants(), text -> new SourceStatement(tokens));
                statement.calls += (double) entry.calls();
                statement.rows += (double) entry.rows();
                statement.walBytes += entry.walBytes();
            }
        }
        List<SourceStatement> all = byText.values().stream()
                .sorted(Comparator.comparingDouble(statement -> -statement.calls))
                .toList();
        all.forEach(this::analyze);
        return all;
    }

    /** The schema of most tables that statements name without one, which must be on the application's search path. */
    Optional<String> usualSchema() {
        return Multisets.copyHighestCountFirst(schemas).stream().findFirst();
    }

    /** What a routine, and those that it calls, may write. */
    List<WriteClause> clausesOf(String routine) {
        List<WriteClause> clauses = new ArrayList<>();
        follow(routine, new HashSet<>(), 0, clauses);
        return clauses;
    }

    private void analyze(SourceStatement statement) {
        Tokens tokens = statement.tokens;
        if (tokens.at(0).is("explain create alter grant revoke comment")) {
            statement.obstacle = statement.walBytes > 0 ? "It changes no rows, or not only rows." : "";
            return;
        }
        statement.clauses.addAll(WriteClause.in(tokens, true));
        List<String> called = called(tokens);
        called.forEach(routine -> statement.clauses.addAll(clausesOf(routine)));
        Map<String, TwinTable> named = new LinkedHashMap<>();
        name(tokens, named, 0);
        List<TwinTable> emptied = tokens.at(0).is("truncate") ? emptied(tokens) : List.of();
        if (!emptied.isEmpty()) {
            emptied.forEach(
                    table -> statement.steps.add(new TwinStep(table, new TwinStep.Truncate(), statement.calls, 0)));
            emptied.forEach(TwinTable::markTruncated);
        } else if (!statement.clauses.isEmpty()) {
            boolean plain = called.isEmpty()
                    && Set.copyOf(named.values()).size() == 1
                    && statement.clauses.size() == 1
                    && !tokens.has("merge copy with");
            statement.obstacle = plain
                    ? ""
                    : called.isEmpty()
                            ? "It does more than plainly write one table, and its constants are not known."
                            : "It calls a routine, whose arguments are not known.";
        } else if (named.isEmpty() || !tokens.at(0).is("select with table (")) {
            statement.obstacle = !called.isEmpty()
                    ? "It calls a routine, whose arguments are not known."
                    : statement.walBytes > 0 && !tokens.at(0).is("vacuum analyze select commit end")
                            ? "What it writes cannot be told from its text."
                            : "";
        } else {
            Optional<TwinStep.Read> read = ReadQuery.of(qualified(tokens))
                    .filter(query -> called.isEmpty())
                    .map(query -> new TwinStep.Read(query, named));
            String path = named.values().stream()
                            .map(table -> '"' + table.source().schema().replace("\"", "\"\"") + '"')
                            .distinct()
                            .collect(Collectors.joining(", "))
                    + ", public";
            if (read.flatMap(ReadSql::withNulls)
                    .filter(sql -> ++reads <= MAX_READS && parses.test(sql, path))
                    .isPresent()) {
                statement.steps.add(new TwinStep(
                        named.values().iterator().next(),
                        read.orElseThrow(),
                        statement.calls,
                        statement.rows / statement.calls));
            } else {
                statement.obstacle = reads > MAX_READS
                        ? "It is not among the " + Format.number(MAX_READS) + " commonest queries."
                        : "It only reads, with constants that cannot be made up.";
            }
        }
    }

    /** Those of a TRUNCATE that the twin can empty whole, and by themselves. */
    private List<TwinTable> emptied(Tokens tokens) {
        return TableName.all(tokens).values().stream()
                .flatMap(name -> tables.find(name).stream())
                .filter(found -> found.getKey().parent() == 0
                        && tables.referencesTo(found.getValue()).isEmpty())
                .map(Map.Entry::getValue)
                .toList();
    }

    /** The twin's sessions do not have the application's search path. */
    private Tokens qualified(Tokens tokens) {
        Tokens qualified = tokens;
        for (Map.Entry<Integer, TableName> name : TableName.all(tokens).entrySet()) {
            String schema = tables.find(name.getValue())
                    .map(found -> found.getKey().schema())
                    .orElse("public");
            if (name.getValue().schema().isEmpty() && !schema.equals("public")) {
                qualified = qualified.prefixed(name.getKey(), Sql.identifier(schema) + ".");
            }
        }
        return qualified;
    }

    /** Notes the tables that some text reads or writes, also through views. */
    private void name(Tokens tokens, Map<String, TwinTable> named, int depth) {
        for (TableName name : TableName.all(tokens).values()) {
            tables.find(name).ifPresent(found -> {
                Tokens.Token alias =
                        tokens.at(name.end() + (tokens.at(name.end()).is("as") ? 1 : 0));
                named.putIfAbsent(name.name(), found.getValue());
                named.putIfAbsent(alias.isName() ? alias.name() : name.name(), found.getValue());
                if (name.schema().isEmpty()) {
                    schemas.add(found.getKey().schema());
                }
            });
            if (depth < DEEPEST && routines.get(name.name()).stream().anyMatch(SourceCatalog.Routine::isView)) {
                name(body(name.name()), named, depth + 1);
            }
        }
    }

    private List<String> called(Tokens tokens) {
        return IntStream.range(0, tokens.size())
                .filter(place -> tokens.at(place).isName()
                        && tokens.at(place + 1).is("(")
                        && !tokens.at(place - (tokens.at(place - 1).is(".") ? 3 : 1))
                                .is("into copy"))
                .mapToObj(place -> tokens.at(place).name())
                .filter(name -> routines.get(name).stream().anyMatch(routine -> !routine.isView()))
                .distinct()
                .toList();
    }

    private void follow(String routine, Set<String> visited, int depth, List<WriteClause> clauses) {
        if (depth < DEEPEST && visited.add(routine)) {
            clauses.addAll(WriteClause.in(body(routine), false));
            called(body(routine)).forEach(other -> follow(other, visited, depth + 1, clauses));
        }
    }

    private Tokens body(String name) {
        return bodies.computeIfAbsent(
                name,
                unused -> Tokens.of(routines.get(name).stream()
                        .map(SourceCatalog.Routine::body)
                        .collect(Collectors.joining("\n;"))));
    }
}
