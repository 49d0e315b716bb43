package io.pgsoak.load;

import com.google.common.collect.Sets;
import io.pgsoak.load.workload.SetUp;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * Runs a workload's set-up, and marks what that itself has created. Until the set-up commits, those are exactly the objects
 * that no other session can see: not what another session created meanwhile, nor what the set-up has renamed or moved.
 */
final class UserSetUp implements SetUp.Session {
    /** Others may add parts of these kinds to a table, so its own are marked too. */
    private static final Set<String> PARTS = Set.of("TABLE", "SEQUENCE");

    private static final String STAGE = "Running the set-up";

    private record Version(long oid, String version, long owner, long catalog) {}

    private final Ownership ownership;
    private final Handle transaction;
    private final Jdbi otherSession;
    private final Dataset.Progress progress;
    private final Set<Long> loaded;
    private final Set<Long> own;
    /** What was there before, and is not ours. */
    private final Map<Long, Version> existing;

    UserSetUp(Ownership ownership, Handle transaction, Jdbi otherSession, Dataset.Progress progress) {
        this.ownership = ownership;
        this.transaction = transaction;
        this.otherSession = otherSession;
        this.progress = progress;
        loaded = oids(ownership.list(transaction).stream().filter(Ownership.Item::ours));
        own = new HashSet<>(loaded);
        existing = new TreeMap<>(versions(transaction, Set.of()));
        existing.values().removeIf(object -> loaded.contains(object.owner));
    }

    /** Returns what it has added. The last transaction is left to the caller to commit. */
    List<Ownership.Item> run(SetUp setUp) {
        try {
            progress.show(STAGE, 0);
            setUp.run(this);
            List<Ownership.Item> added = mark().stream()
                    .filter(item -> !loaded.contains(item.oid()) && !item.part())
                    .toList();
            progress.show(STAGE, 1);
            return added;
        } catch (SQLException e) {
            throw Failures.explain("The set-up of the data failed", e);
        }
    }

    @Override
    public Connection connection() {
        return transaction.getConnection();
    }

    @Override
    public void commit() throws SQLException {
        mark();
        connection().commit();
    }

    @Override
    public Optional<String> replaced() {
        Map<Long, Version> here = existing.isEmpty() ? Map.of() : versions(transaction, existing.keySet());
        Set<Long> suspects =
                Set.copyOf(Sets.filter(existing.keySet(), oid -> !Objects.equals(existing.get(oid), here.get(oid))));
        if (suspects.isEmpty()) {
            return Optional.empty();
        }
        // What somebody else has done meanwhile looks the same to both sessions.
        return otherSession.withHandle(other -> {
            Map<Long, Version> committed = versions(other, suspects);
            Optional<Version> ours = committed.values().stream()
                    .filter(object -> !object.equals(here.get(object.oid)))
                    .min(Comparator.comparingLong(Version::owner).thenComparingLong(Version::oid));
            existing.keySet().removeAll(suspects);
            existing.putAll(committed);
            return ours.map(object -> Sql.text(
                    other,
                    "SELECT type || ' ' || identity FROM pg_identify_object(CAST(? AS oid), CAST(? AS oid), 0)",
                    object.catalog,
                    object.oid));
        });
    }

    @Override
    public void progress(double done) {
        if (done > 0 && done < 1) {
            progress.show(STAGE, done);
        }
    }

    private List<Ownership.Item> mark() throws SQLException {
        List<Ownership.Item> seen = ownership.list(transaction, own, true);
        Set<Long> unknown = Sets.difference(oids(seen.stream()), own).immutableCopy();
        if (!unknown.isEmpty()) {
            own.addAll(Sets.difference(
                    unknown, otherSession.withHandle(other -> oids(ownership.list(other, unknown, false).stream()))));
        }
        List<Ownership.Item> created = seen.stream()
                .filter(item -> own.contains(item.oid()) && (!item.part() || PARTS.contains(item.kind())))
                .toList();
        for (Ownership.Item item : created) {
            if (!item.ours()) {
                ownership.mark(transaction, item);
            }
        }
        return created;
    }

    private static Map<Long, Version> versions(Handle handle, Set<Long> oids) {
        return handle.createQuery(Sql.file(UserSetUp.class, "versions.sql")
                        .replace("@wanted", oids.isEmpty() ? ":oids IS NOT NULL" : "id = ANY (CAST(:oids AS oid[]))"))
                .bind("oids", Sql.array(oids))
                .map((row, context) -> new Version(
                        row.getLong("oid"), row.getString("version"), row.getLong("owner"), row.getLong("catalog")))
                .collect(Collectors.toMap(Version::oid, object -> object, (first, second) -> first));
    }

    private static Set<Long> oids(Stream<Ownership.Item> items) {
        return items.map(Ownership.Item::oid).collect(Collectors.toSet());
    }
}
