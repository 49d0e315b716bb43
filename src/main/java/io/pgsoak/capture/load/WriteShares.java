package io.pgsoak.capture.load;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.pgsoak.capture.data.TwinTable;
import io.pgsoak.capture.data.TwinTables;
import io.pgsoak.capture.source.Observation;
import io.pgsoak.capture.source.SourceTable;
import io.pgsoak.capture.sql.TableName;
import io.pgsoak.capture.sql.WriteClause;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/**
 * Shares the rows that each table's counters show among the statements that may have written them. What no statement, trigger or
 * cascade accounts for becomes a plain statement.
 */
final class WriteShares {
    /** The counters lag the statements by a second or so at each end. */
    private static final double SLACK = 0.05;

    private record Target(TwinTable table, WriteClause.Change change) {
        double rows() {
            Observation.Writes writes = table.writes();
            return (double)
                    switch (change) {
                        case INSERT -> writes.inserted();
                        case UPDATE -> writes.updated();
                        case DELETE -> writes.deleted();
                    };
        }
    }

    private record Claim(SourceStatement statement, WriteClause clause) {}

    private final TwinTables tables;
    private final ListMultimap<Target, Claim> claims = ArrayListMultimap.create();
    /** The most rows that the schema itself may write. */
    private final Map<Target, Double> implied = new HashMap<>();

    private final double rowsATransaction;

    WriteShares(TwinTables tables, List<SourceStatement> statements, StatementAnalysis analysis, long xids) {
        this.tables = tables;
        statements.forEach(statement -> statement.clauses.forEach(clause ->
                target(clause).ifPresent(target -> claims.put(target, new Claim(statement, clause)))));
        for (TwinTable table : tables.written()) {
            Observation.Writes writes = table.writes();
            for (SourceTable.Trigger trigger :
                    table.busiest().orElseThrow().table().triggers()) {
                double fired = (double) ((trigger.onInsert() ? writes.inserted() : 0)
                        + (trigger.onUpdate() ? writes.updated() : 0)
                        + (trigger.onDelete() ? writes.deleted() : 0));
                analysis.clausesOf(trigger.routine()).stream()
                        .flatMap(clause -> target(clause).stream())
                        .distinct()
                        .forEach(target -> implied.merge(target, fired, Double::sum));
            }
            tables.referencesTo(table).stream()
                    .filter(reference -> !reference.key().restricts())
                    .forEach(reference -> implied.merge(
                            new Target(
                                    reference.child(),
                                    reference.key().cascades() ? WriteClause.Change.DELETE : WriteClause.Change.UPDATE),
                            (double) writes.deleted()
                                    * reference.child().sourceRows()
                                    / Math.max(1, table.sourceRows()),
                            Double::sum));
        }
        rowsATransaction = Math.max(
                1,
                (double) tables.all().stream()
                                .mapToLong(table -> table.writes().rows())
                                .sum()
                        / (double) Math.max(1, xids));
    }

    /** Gives the statements their steps, and returns the steps that belong to none. */
    List<TwinStep> share() {
        List<TwinStep> plain = new ArrayList<>();
        for (TwinTable table : tables.all()) {
            for (WriteClause.Change change : WriteClause.Change.values()) {
                Target target = new Target(table, change);
                double rest = target.rows() == 0 ? 0 : share(target);
                if (rest > 0) {
                    WriteClause clause =
                            new WriteClause(change, new TableName("", "", 0), Map.of(), false, true, false, false);
                    double calls = Math.max(1, Math.rint(rest / rowsATransaction));
                    plain.add(new TwinStep(table, new TwinStep.Write(clause, ""), calls, rest / calls));
                }
            }
        }
        return plain;
    }

    /** Returns the rows that are left. */
    private double share(Target target) {
        List<Claim> all = claims.get(target);
        double counted = all.stream()
                .filter(claim -> claim.clause.main())
                .mapToDouble(claim -> claim.statement.rows)
                .sum();
        double fit = counted > (1 + SLACK) * target.rows() + 5 ? target.rows() / counted : 1;
        all.stream()
                .filter(claim -> claim.clause.main())
                .forEach(claim -> give(claim, target, fit * claim.statement.rows));
        double rest = target.rows() - counted;
        if (counted > 0 && rest <= SLACK * target.rows() + 2) {
            return 0;
        }
        // Of several ways in which a routine may write a table, the first stands for all.
        Set<SourceStatement> seen = new HashSet<>();
        List<Claim> uncounted = all.stream()
                .filter(claim -> !claim.clause.main() && seen.add(claim.statement))
                .toList();
        boolean logged = uncounted.stream().anyMatch(claim -> claim.statement.walBytes > 0);
        ToDoubleFunction<Claim> weight = claim -> logged ? claim.statement.walBytes : claim.statement.calls;
        double bySchema = implied.getOrDefault(target, 0.0);
        if (uncounted.isEmpty()) {
            return bySchema > 0 ? 0 : rest;
        }
        double left = rest - bySchema;
        double sum = uncounted.stream().mapToDouble(weight).sum();
        uncounted.stream()
                .filter(claim -> left > SLACK * rest)
                .forEach(claim -> give(claim, target, Math.rint(left * weight.applyAsDouble(claim) / sum)));
        return 0;
    }

    private static void give(Claim claim, Target target, double rows) {
        if (rows >= 1) {
            double calls = Math.min(claim.statement.calls, rows);
            // A call that wrote one row should not come to write two now and then, only because the counters lag.
            double each = !claim.clause.main() && rows < (1 + SLACK) * calls ? 1 : rows / calls;
            claim.statement.steps.add(new TwinStep(
                    target.table,
                    new TwinStep.Write(claim.clause, claim.statement.text()),
                    !claim.clause.main() && calls > (1 - SLACK) * claim.statement.calls ? claim.statement.calls : calls,
                    each));
        }
    }

    private Optional<Target> target(WriteClause clause) {
        return tables.find(clause.table()).map(found -> new Target(found.getValue(), clause.change()));
    }
}
