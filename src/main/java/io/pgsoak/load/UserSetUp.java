package io.pgsoak.load;

import com.google.common.collect.Sets;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.postgres.Failures;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * Runs a workload's set-up, and marks what that itself has created in the schema. Until the set-up commits, those are
 * exactly the objects that no other session can see: not what another session created meanwhile, nor what the set-up
 * has renamed, moved or replaced.
 */
record UserSetUp(Ownership ownership, Jdbi otherSession) {
    /** Others may add parts of these kinds to a table, so its own are marked too. */
    private static final Set<String> PARTS = Set.of("TABLE", "SEQUENCE");

    private static final String COMMITTED = """
            SELECT oid::bigint FROM (
                SELECT oid FROM pg_class UNION ALL SELECT oid FROM pg_proc UNION ALL SELECT oid FROM pg_type) objects
            WHERE oid = ANY (CAST(:oids AS oid[]))""";

    /** Returns what it has added. */
    List<Ownership.Item> run(Handle transaction, List<Workload.Work> parts) {
        Set<Long> loaded = oids(ownership.list(transaction).stream().filter(Ownership.Item::ours));
        Set<Long> own = new HashSet<>(loaded);

        List<Ownership.Item> created = List.of();
        try {
            for (Workload.Work part : parts) {
                part.run(transaction.getConnection());
                own.addAll(uncommitted(Sets.difference(oids(ownership.list(transaction).stream()), own)));

                created = ownership.list(transaction).stream()
                        .filter(item -> own.contains(item.oid()) && (!item.part() || PARTS.contains(item.kind())))
                        .toList();
                for (Ownership.Item item : created) {
                    if (!item.ours()) {
                        ownership.mark(transaction, item);
                    }
                }
            }
        } catch (SQLException e) {
            throw Failures.explain("The set-up of the data failed", e);
        }
        return created.stream()
                .filter(item -> !loaded.contains(item.oid()) && !item.part())
                .toList();
    }

    private Set<Long> uncommitted(Set<Long> oids) {
        Set<Long> left = new HashSet<>(oids);
        if (!left.isEmpty()) {
            otherSession.useHandle(handle -> handle.createQuery(COMMITTED)
                    .bindArray("oids", Long.class, oids)
                    .mapTo(long.class)
                    .forEach(left::remove));
        }
        return left;
    }

    private static Set<Long> oids(Stream<Ownership.Item> items) {
        return items.map(Ownership.Item::oid).collect(Collectors.toSet());
    }
}
