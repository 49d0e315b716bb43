package io.pgsoak.capture.source;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.SourceFigures;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.ServerVersion;
import io.pgsoak.postgres.Sql;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;

/** Reads the source's counters twice, and looks at its sessions in between. */
public final class SourceWatcher {
    private static final Duration LEAST_REST = Duration.ofMillis(20);
    /** Looking takes at most one part in so many of the time. */
    private static final int REST_RATIO = 50;

    private static final int LOOKS_IN_A_ROW = 6;

    record Server(
            double seconds,
            int major,
            boolean standby,
            boolean counts,
            double walPosition,
            long nextXid,
            long transactions,
            String epoch,
            boolean seesAll,
            String statementsSchema) {}

    record Holder(double seconds) {}

    private record Counters(
            Server server,
            long ownQueries,
            Map<Long, Observation.Writes> tables,
            List<Observation.Statement> statements) {}

    private final SourceDatabase source;
    private final String place;
    private String noStatements = "";

    public SourceWatcher(SourceDatabase source) {
        this.source = source;
        place = source.database().place();
    }

    /** Takes what ends it early, and who hears how far it has come. */
    public Observation watch(Duration duration, BooleanSupplier stopped, DoubleConsumer progress) {
        requireVersion();
        Server server = server();
        requireFit(server);
        Map<String, Observation.Size> sizesAtFirst = sizes();
        Counters first = counters(server, false);
        if (first.tables.isEmpty()) {
            throw SoakException.unable(
                    place + " is empty: it has no table to capture.", "Name the application's database in the URL.");
        }
        if (first.tables.size() > SourceCatalog.MAX_TABLES) {
            throw SoakException.unable(
                    place + " has more than " + Format.count(SourceCatalog.MAX_TABLES, "table")
                            + ", the most that pgsoak captures.",
                    "");
        }
        SessionEvidence sessions = new SessionEvidence();
        long lateXid = lookAtSessions(duration, stopped, progress, sessions).orElse(first.server.nextXid);
        Counters last = counters(server, true);
        Map<Long, Observation.Writes> writes = Map.copyOf(Maps.transformValues(
                last.tables,
                table -> requireNonNull(table).since(first.tables.getOrDefault(table.oid(), Observation.Writes.NONE))));
        // Not by stats_reset, which before version 15 also changes when a new database is first counted.
        if (!last.server.epoch.equals(first.server.epoch)
                || last.server.transactions < first.server.transactions
                || writes.values().stream()
                        .anyMatch(table -> table.inserted() < 0 || table.updated() < 0 || table.deleted() < 0)) {
            throw SoakException.unable(
                    "The server of " + place + " was restarted, or its statistics were reset, during the capture.",
                    "Capture again.");
        }
        List<Holder> held = source.read("holder", Holder.class, Map.of("xid", first.server.nextXid & 0xFFFF_FFFFL));
        Map<String, Observation.Size> sizes = sizes();
        SourceCatalog catalog = SourceCatalog.read(source);
        double seconds = last.server.seconds - first.server.seconds;
        if (catalog.tables().stream()
                .allMatch(table -> writes.getOrDefault(table.oid(), Observation.Writes.NONE)
                                .rows()
                        == 0)) {
            throw SoakException.unable(
                    place + " was idle: no row was written in " + Format.seconds(seconds)
                            + ", so there is no load to capture.",
                    "Capture while the application is at work, or for longer.");
        }
        Map<String, Observation.Statement> before = first.statements.stream()
                .collect(Collectors.toMap(Observation.Statement::id, entry -> entry, (one, other) -> one));
        List<Observation.Statement> all = last.statements.stream()
                .map(entry -> entry.since(before.get(entry.id())))
                .filter(entry -> entry.calls() > 0)
                .toList();
        List<Observation.Statement> own =
                all.stream().filter(Observation.Statement::here).toList();
        return new Observation(
                server.major,
                Instant.ofEpochSecond((long) last.server.seconds),
                seconds,
                (last.server.walPosition - first.server.walPosition) * (wal(own) > 0 ? wal(own) / wal(all) : 1),
                Math.max(
                        1, last.server.transactions - first.server.transactions - (last.ownQueries - first.ownQueries)),
                last.server.nextXid - first.server.nextXid,
                first.server.nextXid,
                lateXid,
                held.stream()
                        .mapToDouble(holder -> Math.max(seconds, holder.seconds))
                        .sum(),
                catalog,
                writes,
                sizes,
                sizesAtFirst,
                own,
                noStatements,
                sessions,
                source.read(
                        "settings",
                        Observation.Setting.class,
                        Map.of("names", Sql.literal("^(" + SourceFigures.SETTINGS + "|shared_buffers|fsync)$"))));
    }

    private static double wal(List<Observation.Statement> statements) {
        return statements.stream().mapToDouble(Observation.Statement::walBytes).sum();
    }

    private void requireFit(Server server) {
        if (server.standby || !server.counts) {
            throw SoakException.unable(
                    place + " does not count the rows that are written: "
                            + (server.standby ? "it is a standby." : "track_counts is off."),
                    "Capture the primary, with track_counts = on.");
        }
        if (server.statementsSchema.isEmpty()) {
            noStatements = "pg_stat_statements is not loaded, or not created in this database";
        } else if (!server.seesAll) {
            noStatements = "the role cannot see other roles' statements, which GRANT pg_monitor would allow";
        }
    }

    /** Returns the next transaction id as of when a tenth of the time was left. */
    private OptionalLong lookAtSessions(
            Duration duration, BooleanSupplier stopped, DoubleConsumer progress, SessionEvidence sessions) {
        OptionalLong lateXid = OptionalLong.empty();
        Stopwatch all = Stopwatch.createStarted();
        progress.accept(0);
        while (all.elapsed().compareTo(duration) < 0 && !stopped.getAsBoolean()) {
            Stopwatch looking = Stopwatch.createStarted();
            boolean again = true;
            for (int look = 0; again && look < LOOKS_IN_A_ROW; look++) {
                again = sessions.add(source.read("sessions", SessionEvidence.Session.class, Map.of()));
            }
            double done = (double) all.elapsed().toMillis() / (double) duration.toMillis();
            if (done >= 0.9 && lateXid.isEmpty()) {
                lateXid = OptionalLong.of(server().nextXid);
            }
            progress.accept(Math.min(0.999, Math.max(0.001, done)));
            Duration rest = Comparators.max(LEAST_REST, looking.elapsed().multipliedBy(REST_RATIO));
            Uninterruptibles.sleepUninterruptibly(
                    Collections.min(List.of(rest, Duration.ofSeconds(2), duration.minus(all.elapsed()))));
        }
        progress.accept(1);
        return lateXid;
    }

    private void requireVersion() {
        record Version(int number) {}
        try {
            if (source.query("SELECT current_setting('server_version_num')::int AS number", Version.class)
                            .get(0)
                            .number
                    < ServerVersion.OLDEST * 10_000) {
                throw SoakException.unable(
                        place + " runs an old PostgreSQL.",
                        "pgsoak needs version " + ServerVersion.OLDEST + " or later.");
            }
        } catch (SQLException e) {
            throw Failures.explain("Cannot connect to " + place, e);
        }
    }

    private Server server() {
        return source.read("server", Server.class, Map.of()).get(0);
    }

    private Counters counters(Server known, boolean texts) {
        List<Observation.Statement> statements = known.statementsSchema.isEmpty() || !noStatements.isEmpty()
                ? List.of()
                : source.read(
                        "statements",
                        Observation.Statement.class,
                        Map.of(
                                "schema",
                                known.statementsSchema,
                                "texts",
                                texts,
                                "top",
                                known.major < 14 ? "true" : "toplevel"));
        Server server = server();
        return new Counters(
                server,
                source.queries(),
                Maps.uniqueIndex(
                        source.read(
                                "counters",
                                Observation.Writes.class,
                                Map.of("moved", known.major < 16 ? "-1" : "pg_stat_get_tuples_newpage_updated(oid)")),
                        Observation.Writes::oid),
                statements);
    }

    private Map<String, Observation.Size> sizes() {
        return SourceCatalog.inTurns(source, "sizes", Observation.Size.class, Observation.Size::oid).stream()
                .collect(Collectors.toMap(Observation.Size::name, size -> size, (one, other) -> other));
    }
}
