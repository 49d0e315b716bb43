package io.pgsoak.capture.load;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.pgsoak.capture.data.TwinTable;
import io.pgsoak.capture.data.TwinTables;
import io.pgsoak.capture.source.Observation;
import io.pgsoak.capture.source.SourceTable;
import io.pgsoak.capture.sql.WriteClause;
import io.pgsoak.config.ScriptProtocol;
import io.pgsoak.model.SourceFigures;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/**
 * The twin's scripts.
 *
 * @param notReproduced the heaviest writers first
 * @param batches the most rows that one statement writes, by table
 * @param fromCounters the tables that have writes for which no statement was found
 * @param schema the one that the application has on its search path
 */
public record TwinLoad(
        List<Script> scripts,
        List<SourceFigures.Statement> notReproduced,
        Map<TwinTable, Double> batches,
        Set<TwinTable> fromCounters,
        String schema) {
    /** Beyond so many, the rarest kinds share scripts. */
    private static final int OWN_SCRIPTS = 60;

    private static final int SHARED_SCRIPT_LINES = 3000;
    private static final int SHARED_SCRIPT_CHARS = 300_000;
    private static final int MAX_STATEMENT_CHARS = 2000;
    /** A queue has at least so many batches, so that a statement rarely finds it empty. */
    private static final int QUEUE_BATCHES = 3;

    private static final int MAX_QUEUES = 20;
    private static final int ROWS_IN_AN_EMPTY_QUEUE = 20;
    /** What the WAL has for an insert besides the row, and for each index. */
    private static final int RECORD_BYTES = 70;

    /** Takes how often it is run in as long as the capture took. */
    public record Script(String name, long count, String text) {}

    /** Takes what tells whether the source can parse a query, on a search path. It settles the tables' numbers of rows. */
    public static TwinLoad plan(TwinTables tables, Observation seen, BiPredicate<String, String> parses) {
        StatementAnalysis analysis = new StatementAnalysis(tables, seen.catalog(), parses);
        List<SourceStatement> statements = analysis.analyze(seen.statements());
        List<TwinStep> plain = new WriteShares(tables, statements, analysis, seen.xids()).share();
        List<TransactionKinds.Kind> kinds = new ArrayList<>();
        new TransactionKinds(seen.sessions())
                .of(statements, (double) seen.transactions())
                .forEach(kind -> kinds.add(new TransactionKinds.Kind(
                        Math.max(1, Math.rint(kind.count())), new ArrayList<>(kind.steps()))));
        plain.forEach(step -> kinds.add(new TransactionKinds.Kind(step.calls(), new ArrayList<>(List.of(step)))));
        Map<TwinTable, Double> batches = kinds.stream()
                .flatMap(kind -> kind.steps().stream())
                .filter(TwinStep::writes)
                .collect(Collectors.toMap(TwinStep::table, TwinStep::rows, Math::max));
        for (TwinTable table : tables.written()) {
            double batch = batches.getOrDefault(table, 1.0);
            if (table.writes().inserted() > 0
                    && table.writes().deleted() > 0
                    && !pairReplacements(table, tables, kinds)
                    && isLevel(table, batch)) {
                balance(table, kinds);
            }
            table.limitRows(
                    table.losesRows() ? QUEUE_BATCHES * Math.max(1, batch) : Math.ceil(batch), Double.MAX_VALUE);
            guessWidths(table, statements);
        }
        List<Script> chains = new ArrayList<>();
        List<List<TransactionKinds.Kind>> lives = tables.all().stream()
                .map(table -> lifeOfAJob(table, kinds))
                .filter(life -> !life.isEmpty())
                .limit(MAX_QUEUES)
                .toList();
        tables.settleRows();
        Map<TwinTable, Integer> depths = new HashMap<>();
        kinds.forEach(kind -> kind.steps().sort(order(tables, depths)));
        ScriptText writer = new ScriptText(tables, kinds);
        for (List<TransactionKinds.Kind> life : lives) {
            kinds.removeAll(life);
            chains.add(new Script(
                    "job_" + life.get(0).steps().get(0).table().label(),
                    Math.round(life.get(0).count()),
                    life.stream().map(writer::write).collect(Collectors.joining())));
        }
        double wal = Math.max(
                1,
                statements.stream().mapToDouble(statement -> statement.walBytes).sum());
        return new TwinLoad(
                scripts(chains, kinds, writer),
                !seen.noStatements().isEmpty()
                        ? List.of(new SourceFigures.Statement(
                                "All of them, and so no query",
                                1,
                                true,
                                "None could be read, since " + seen.noStatements() + "."))
                        : statements.stream()
                                .filter(statement -> !statement.obstacle.isEmpty())
                                .sorted(Comparator.comparingDouble(statement -> -statement.walBytes))
                                .map(statement -> new SourceFigures.Statement(
                                        Ascii.truncate(statement.text(), MAX_STATEMENT_CHARS, "..."),
                                        statement.walBytes / wal,
                                        !statement.steps.isEmpty()
                                                || (statement.tokens.at(0).is("do call select execute")
                                                        && statement.clauses.isEmpty()
                                                        && statement.walBytes > 0
                                                        && !plain.isEmpty()),
                                        statement.obstacle))
                                .toList(),
                batches,
                plain.stream().map(TwinStep::table).collect(Collectors.toCollection(LinkedHashSet::new)),
                analysis.usualSchema().orElse("public"));
    }

    /** Whether its inserts and deletes differ by no more than chance, or where the capture's ends fell among the batches. */
    static boolean isLevel(TwinTable table, double batch) {
        double inserted = (double) table.writes().inserted();
        double more = inserted - (double) table.writes().deleted();
        return Math.abs(more) <= 0.2 * inserted
                && more <= Math.max(0.02 * inserted, Math.max(batch, 2 * Math.sqrt(inserted)));
    }

    /**
     * In a queue that is kept empty, each row is inserted, updated and deleted at once, which lets its page be pruned and used
     * again. Returns those transactions, in order, for one script to run; none for any other table.
     */
    private static List<TransactionKinds.Kind> lifeOfAJob(TwinTable table, List<TransactionKinds.Kind> kinds) {
        if (!table.gainsRows() || !table.losesRows() || table.sourceRows() > ROWS_IN_AN_EMPTY_QUEUE) {
            return List.of();
        }
        List<TransactionKinds.Kind> life = Arrays.stream(WriteClause.Change.values())
                .flatMap(change -> kinds.stream()
                        .filter(kind ->
                                kind.steps().stream().anyMatch(step -> step.table() == table && step.does(change))))
                .toList();
        boolean inStep = life.size() > 1
                && life.get(0).steps().get(0).does(WriteClause.Change.INSERT)
                && life.get(life.size() - 1).steps().get(0).does(WriteClause.Change.DELETE)
                && life.stream()
                        .allMatch(kind -> kind.steps().size() == 1
                                && Math.abs(kind.count() / life.get(0).count() - 1) < 0.05);
        if (inStep) {
            table.limitRows(1, 1);
        }
        return inStep ? life : List.of();
    }

    /** Over days, a small difference would fill the table or drain it. */
    private static void balance(TwinTable table, List<TransactionKinds.Kind> kinds) {
        ToDoubleFunction<WriteClause.Change> rows = change -> kinds.stream()
                .flatMap(kind -> kind.steps().stream())
                .filter(step -> step.table() == table && step.does(change))
                .mapToDouble(step -> step.calls() * step.rows())
                .sum();
        double factor = rows.applyAsDouble(WriteClause.Change.INSERT) / rows.applyAsDouble(WriteClause.Change.DELETE);
        if (Math.abs(factor - 1) <= 0.3) {
            kinds.replaceAll(kind -> {
                Predicate<TwinStep> deletes = step -> step.table() == table && step.does(WriteClause.Change.DELETE);
                kind.steps()
                        .replaceAll(step -> !deletes.test(step)
                                ? step
                                : step.rows() * factor >= 1.5
                                        ? step.with(step.calls(), step.rows() * factor)
                                        : step.with(step.calls() * factor, step.rows()));
                return kind.steps().size() == 1 && deletes.test(kind.steps().get(0))
                        ? new TransactionKinds.Kind(
                                Math.max(1, Math.rint(kind.steps().get(0).calls())), kind.steps())
                        : kind;
            });
        }
    }

    /** Returns whether each of the table's deletes is by key, and has an insert of a key of the client's own beside it. */
    private static boolean pairReplacements(TwinTable table, TwinTables tables, List<TransactionKinds.Kind> kinds) {
        List<String> key = table.indexes().stream()
                .filter(SourceTable.Index::isPrimary)
                .findFirst()
                .map(SourceTable.Index::columns)
                .orElse(List.of());
        List<Runnable> pairings = new ArrayList<>();
        for (TransactionKinds.Kind kind : kinds) {
            List<TwinStep> deletes = kind.steps().stream()
                    .filter(step -> step.table() == table && step.does(WriteClause.Change.DELETE))
                    .toList();
            List<TwinStep> inserts = kind.steps().stream()
                    .filter(step -> step.table() == table && step.does(WriteClause.Change.INSERT))
                    .toList();
            if (deletes.size() == 1
                    && inserts.size() == 1
                    && deletes.get(0).action() instanceof TwinStep.Write delete
                    && inserts.get(0).action() instanceof TwinStep.Write insert
                    && delete.clause().main()
                    && !delete.clause().oldestFirst()
                    && insert.clause().columns().keySet().containsAll(key)
                    && deletes.get(0).rows() == 1
                    && inserts.get(0).rows() == 1
                    && Math.abs(deletes.get(0).calls() / inserts.get(0).calls() - 1) < 0.02) {
                pairings.add(() -> {
                    kind.steps().remove(deletes.get(0));
                    kind.steps()
                            .set(
                                    kind.steps().indexOf(inserts.get(0)),
                                    new TwinStep(
                                            table,
                                            new TwinStep.Replace(delete, insert),
                                            inserts.get(0).calls(),
                                            1));
                });
            } else if (deletes.size() + inserts.size() > 0) {
                return false;
            }
        }
        if (key.isEmpty() || pairings.isEmpty() || !tables.referencesTo(table).isEmpty()) {
            return false;
        }
        pairings.forEach(Runnable::run);
        table.markReplacesRows();
        return true;
    }

    /** Where no row could be seen and there are too few to go by their size, the WAL of an insert tells how wide one is. */
    private static void guessWidths(TwinTable table, List<SourceStatement> statements) {
        if (table.hasGuessedWidths() && table.sourceRows() < 100) {
            statements.stream()
                    .filter(statement -> statement.steps.size() == 1
                            && statement.steps.get(0).table() == table
                            && statement.steps.get(0).does(WriteClause.Change.INSERT))
                    .findFirst()
                    .ifPresent(statement -> table.guessWidths(Math.max(
                            1,
                            statement.walBytes
                                            / (statement.steps.get(0).calls()
                                                    * statement.steps.get(0).rows())
                                    - RECORD_BYTES
                                            * (0.4
                                                    + table.indexes().stream()
                                                            .mapToDouble(index -> index.partial() ? 0.5 : 1)
                                                            .sum()))));
        }
    }

    /** Reads, then inserts with parents first, updates in one order so that they cannot deadlock, and deletes with children first. */
    private static Comparator<TwinStep> order(TwinTables tables, Map<TwinTable, Integer> depths) {
        return Comparator.comparing(TwinStep::writes)
                .thenComparing(step -> step.action() instanceof TwinStep.Write write
                        ? write.clause().change()
                        : WriteClause.Change.DELETE)
                .thenComparingInt(
                        step -> depth(step.table(), tables, depths) * (step.does(WriteClause.Change.DELETE) ? -1 : 1))
                .thenComparing(step -> step.table().name());
    }

    private static int depth(TwinTable table, TwinTables tables, Map<TwinTable, Integer> depths) {
        if (depths.putIfAbsent(table, 0) == null) {
            depths.put(
                    table,
                    tables.references(table).stream()
                            .mapToInt(reference -> 1 + depth(reference.parent(), tables, depths))
                            .max()
                            .orElse(0));
        }
        return requireNonNull(depths.get(table));
    }

    private static List<Script> scripts(List<Script> first, List<TransactionKinds.Kind> kinds, ScriptText writer) {
        List<TransactionKinds.Kind> ordered = kinds.stream()
                .sorted(Comparator.comparingDouble(kind -> -kind.count()
                        - kind.steps().stream()
                                .filter(TwinStep::writes)
                                .mapToDouble(step -> step.calls() * step.rows())
                                .sum()))
                .toList();
        List<Script> scripts = new ArrayList<>(first);
        Multiset<String> names = HashMultiset.create();
        StringBuilder shared = new StringBuilder();
        long count = 0;
        int lines = 0;
        for (int i = 0; i < ordered.size() && scripts.size() < ScriptProtocol.MAX_SCRIPTS; i++) {
            TransactionKinds.Kind kind = ordered.get(i);
            String text = writer.write(kind);
            if (i < OWN_SCRIPTS) {
                scripts.add(new Script(unique(name(kind), names), Math.round(kind.count()), text));
                continue;
            }
            count += Math.round(kind.count());
            lines += CharMatcher.is('\n').countIn(text) + 1;
            shared.append(shared.isEmpty() ? "\\if" : "\\elif")
                    .append(" :kind <= ")
                    .append(count)
                    .append('\n')
                    .append(text);
            if (lines > SHARED_SCRIPT_LINES || shared.length() > SHARED_SCRIPT_CHARS || i == ordered.size() - 1) {
                scripts.add(new Script(
                        unique("others", names),
                        count,
                        "\\set kind random(1, " + count + ")\n" + shared + "\\endif\n"));
                shared.setLength(0);
                count = 0;
                lines = 0;
            }
        }
        return scripts;
    }

    private static String name(TransactionKinds.Kind kind) {
        TwinStep lead = kind.steps().stream()
                .max(Comparator.comparing(TwinStep::writes)
                        .thenComparingDouble(step -> Math.min(step.calls(), kind.count())))
                .orElseThrow();
        String verb = lead.action() instanceof TwinStep.Write write
                ? Ascii.toLowerCase(write.clause().change().name())
                : lead.action() instanceof TwinStep.Truncate ? "truncate" : lead.writes() ? "replace" : "select";
        return verb + "_" + lead.table().label();
    }

    private static String unique(String name, Multiset<String> names) {
        int before = names.add(name, 1);
        return before == 0 ? name : name + "-" + (before + 1);
    }
}
