package io.pgsoak.bench.verdicts;

import io.pgsoak.bench.verdicts.ServerLog.Failure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * What a seed's load was. It is bad if a fault was injected, whatever the evidence says.
 *
 * @param flags the reasons to doubt that label
 */
record Truth(
        long seed,
        String server,
        List<String> shapes,
        List<String> lookAlikes,
        List<String> faults,
        List<String> evidence,
        List<String> flags) {
    /** So much of a statement's beginning tells the load's from pgsoak's own, and has no variable in it. */
    private static final int STATEMENT_PREFIX = 18;

    static Truth of(Load load, Observed observed) {
        List<String> evidence = new ArrayList<>();
        List<String> flags = new ArrayList<>();
        load.effects().forEach((cause, test) -> {
            Evidence found = test.apply(observed);
            evidence.add(found.text());
            if (!found.confirms()) {
                flags.add(Load.label(cause) + " had no clear effect");
            }
        });
        if (load.faults.isEmpty()) {
            Evidence found = observed.health();
            evidence.add(found.text());
            if (!found.confirms()) {
                flags.add("badly bloated");
            }
        }
        List<Failure> unintended = observed.log().failures().stream()
                .filter(failure -> !failure.message().contains(Fault.BROKEN_CONSTRAINT) && isOf(load, failure))
                .toList();
        if (!unintended.isEmpty()) {
            flags.add(unintended.size() + " unintended errors, such as: "
                    + unintended.get(0).message());
        }
        return of(load, evidence, flags);
    }

    static Truth of(Load load, List<String> evidence, List<String> flags) {
        return new Truth(
                load.seed,
                load.role() + ", nap " + load.settings.get("autovacuum_naptime")
                        + (load.statementStatistics ? ", pg_stat_statements" : ""),
                labels(load.shapes),
                labels(load.lookAlikes),
                labels(load.faults.keySet()),
                evidence,
                flags);
    }

    boolean bad() {
        return !faults.isEmpty();
    }

    private static boolean isOf(Load load, Failure failure) {
        String statement = failure.statement().strip();
        String beginning = statement.substring(0, Math.min(STATEMENT_PREFIX, statement.length()));
        return load.scripts.stream().anyMatch(script -> script.text().contains(beginning));
    }

    private static List<String> labels(Collection<? extends Enum<?>> values) {
        return values.stream().map(Load::label).toList();
    }
}
