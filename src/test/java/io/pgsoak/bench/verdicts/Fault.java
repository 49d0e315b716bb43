package io.pgsoak.bench.verdicts;

import static io.pgsoak.bench.verdicts.Action.UNTIL_THE_END;

import io.pgsoak.bench.verdicts.Load.Churn;
import io.pgsoak.bench.verdicts.Load.Script;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** What makes a load one that a DBA would not leave running. Each lasts, or keeps coming back, until the run ends. */
enum Fault {
    HELD_SNAPSHOT(Area.VACUUM, Shape.CHURNING),
    LATENCY_CLIMBS(Area.SERVICE, Shape.HEALTHY),
    TABLE_AUTOVACUUM_OFF(Area.VACUUM, Shape.CHURNING),
    GIN_GROWS(Area.SPACE, List.of(Shape.GIN_WITH_NEW_KEYS)),
    RARE_SCRIPT_FAILS(Area.ERRORS, Shape.HEALTHY),
    PREPARED_TRANSACTION(Area.VACUUM, Shape.CHURNING),
    STALLS_COME_BACK(Area.SERVICE, List.of(Shape.COUNTERS)),
    TOAST_AUTOVACUUM_OFF(Area.VACUUM, List.of(Shape.DOCUMENTS)),
    ABANDONED_SLOT(Area.SPACE, Shape.CHURNING),
    HIGH_THRESHOLD(Area.VACUUM, Shape.CHURNING),
    LATENCY_STEPS_UP(Area.SERVICE, Shape.HEALTHY),
    COST_THROTTLING(Area.VACUUM, Shape.CHURNING),
    SPARSE_BTREE(Area.SPACE, List.of(Shape.SPARSE_KEYS)),
    STATISTICS_RESETS(Area.VACUUM, Shape.CHURNING),
    RATE_NOT_MET(Area.SERVICE, Shape.HEALTHY),
    CATALOG_BLOAT(Area.VACUUM, List.of(Shape.TEMP_TABLES)),
    SCRIPT_STARTS_FAILING(Area.ERRORS, Shape.HEALTHY),
    IDLE_WRITE_TRANSACTION(Area.VACUUM, Shape.CHURNING),
    CONFLICTING_LOCK(Area.VACUUM, Shape.CHURNING),
    LARGE_OBJECT_BLOAT(Area.VACUUM, List.of(Shape.LARGE_OBJECTS)),
    PLAN_FLIPS(Area.SCANS, Shape.HEALTHY),
    SEQUENCE_OVERFLOWS(Area.KEYS, Shape.HEALTHY),
    HOT_ROW(Area.SERVICE, Shape.HEALTHY),
    RETENTION_STOPS(Area.SCANS, Shape.HEALTHY),
    MULTIXACT_MEMBERS(Area.VACUUM, List.of(Shape.LOG, Shape.GROWING_GIST)),
    DDL_BEHIND_FREEZING(Area.SERVICE, Shape.HEALTHY),
    QUEUE_HEAD(Area.VACUUM, Shape.HEALTHY),
    REFERENCE_OVERFLOWS(Area.KEYS, Shape.HEALTHY),
    NOTIFY_LOCK(Area.SERVICE, Shape.HEALTHY),
    NO_RETENTION(Area.SCANS, Shape.HEALTHY);

    /** Those that are done to the load's shapes. */
    static final List<Fault> GENERAL = List.copyOf(EnumSet.range(HELD_SNAPSHOT, LARGE_OBJECT_BLOAT));

    /** Those that took real systems down after days or months. Each brings its own tables and scripts. */
    static final List<Fault> LATE = List.copyOf(EnumSet.range(PLAN_FLIPS, NO_RETENTION));

    static final String TAKE_SNAPSHOT = "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1";
    static final String TAKE_XID = "BEGIN; SELECT txid_current()";
    static final String LOCK_COUNTERS = "BEGIN; LOCK TABLE counters IN EXCLUSIVE MODE";
    static final String RESET_STATISTICS = "SELECT pg_stat_reset()";

    /** What the message of each error that is meant has in it. */
    static final String BROKEN_CONSTRAINT = "refunds_";

    /** What each statement that a fault slows down ends with. */
    static final String DELAYED = "FROM delay";

    /** Two faults in one area would hide or block each other. */
    private enum Area {
        VACUUM,
        SPACE,
        SERVICE,
        ERRORS,
        SCANS,
        KEYS
    }

    /** The load needs one of these. */
    @SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
    final List<Shape> shapes;

    private final Area area;

    Fault(Area area, List<Shape> shapes) {
        this.area = area;
        this.shapes = shapes;
    }

    boolean goesWith(Fault other) {
        // A load that does not get its rate leaves too few dead rows for bloat to show.
        boolean slow = holdsUpClients() || other.holdsUpClients();
        // The evidence of a dearer scan is in the statistics.
        boolean erased = (this == STATISTICS_RESETS && other.area == Area.SCANS)
                || (other == STATISTICS_RESETS && area == Area.SCANS);
        return area != other.area && !erased && (!slow || area == Area.ERRORS || other.area == Area.ERRORS);
    }

    private boolean holdsUpClients() {
        return EnumSet.of(RATE_NOT_MET, HOT_ROW, NOTIFY_LOCK, DDL_BEHIND_FREEZING)
                .contains(this);
    }

    /** Returns how to tell afterwards whether it had its effect. */
    Function<Observed, Evidence> addTo(Load load) {
        int at = load.moment(3, 45);
        return switch (this) {
            case HELD_SNAPSHOT -> starve(load, churn(load), Action.hold(at, UNTIL_THE_END, TAKE_SNAPSHOT));
            case IDLE_WRITE_TRANSACTION -> starve(load, churn(load), Action.hold(at, UNTIL_THE_END, TAKE_XID));
            case PREPARED_TRANSACTION ->
                starve(load, churn(load), Action.once(at, TAKE_XID + "; PREPARE TRANSACTION 'payment-17'"));
            case TABLE_AUTOVACUUM_OFF -> alter(load, churn(load), at, "autovacuum_enabled = off");
            case TOAST_AUTOVACUUM_OFF -> alter(load, "documents", at, "toast.autovacuum_enabled = off");
            case HIGH_THRESHOLD ->
                alter(
                        load,
                        churn(load),
                        at,
                        "autovacuum_vacuum_insert_threshold = -1, "
                                + load.oneOf(List.of(
                                        "autovacuum_vacuum_threshold = 5000000",
                                        "autovacuum_vacuum_scale_factor = 100")));
            case COST_THROTTLING ->
                alter(
                        load,
                        churn(load),
                        at,
                        "autovacuum_vacuum_cost_delay = 100, autovacuum_vacuum_cost_limit = " + load.between(1, 3));
            case CONFLICTING_LOCK -> {
                String table = churn(load);
                String lock = "BEGIN; LOCK TABLE " + table + " IN SHARE UPDATE EXCLUSIVE MODE";
                yield starve(load, table, Action.hold(at, UNTIL_THE_END, lock));
            }
            case STATISTICS_RESETS -> resetStatistics(load, at);
            case CATALOG_BLOAT -> starve(load, "pg_attribute", holdCatalogs(load, at / 2));
            case LARGE_OBJECT_BLOAT -> starve(load, "pg_largeobject", holdCatalogs(load, at / 2));
            case GIN_GROWS -> observed -> observed.bloat("tasks_labels");
            case SPARSE_BTREE -> observed -> observed.bloat("messages_path");
            case ABANDONED_SLOT -> {
                load.actions.add(Action.once(at, "SELECT pg_create_physical_replication_slot('old_standby', true)"));
                yield Observed::retainedWal;
            }
            case LATENCY_CLIMBS -> slowDown(load, at, "extract(epoch FROM now() - since) / " + (load.seconds - at));
            case LATENCY_STEPS_UP -> slowDown(load, load.moment(30, 65), "1");
            case RATE_NOT_MET -> {
                Script script = load.scripts.get(0);
                delay(load, at, load.clients / script.tps() / (load.between(50, 85) / 100.0), "1");
                yield observed -> observed.busyClients(load.clients);
            }
            case STALLS_COME_BACK -> stall(load);
            case RARE_SCRIPT_FAILS -> {
                refunds(load, load.between(3, 9) / 1000.0, "INSERT INTO refunds VALUES (1, 0);");
                yield Observed::failures;
            }
            case SCRIPT_STARTS_FAILING -> {
                refunds(load, load.between(3, 20) / 100.0, "UPDATE refunds SET cents = cents + 1 WHERE id = 1;");
                load.actions.add(Action.once(at, "ALTER TABLE refunds ADD CHECK (cents < 0) NOT VALID"));
                yield Observed::failures;
            }
            case PLAN_FLIPS -> Scans.planFlips(load);
            case RETENTION_STOPS -> Scans.retentionStops(load);
            case NO_RETENTION -> Scans.noRetention(load);
            case QUEUE_HEAD -> Queues.headUnderSnapshot(load);
            case SEQUENCE_OVERFLOWS -> Keys.sequenceOverflows(load);
            case REFERENCE_OVERFLOWS -> Keys.referenceOverflows(load);
            case MULTIXACT_MEMBERS -> Multixacts.membersRunOut(load);
            case HOT_ROW -> Convoys.hotRow(load);
            case NOTIFY_LOCK -> Convoys.notifyLock(load);
            case DDL_BEHIND_FREEZING -> Convoys.ddlBehindFreezing(load);
        };
    }

    private static String churn(Load load) {
        return load.oneOf(load.churns).table();
    }

    private static Function<Observed, Evidence> starve(Load load, String table, Action action) {
        load.actions.add(action);
        return observed -> observed.tableBloat(table, action.at());
    }

    private static Function<Observed, Evidence> alter(Load load, String table, int at, String options) {
        return starve(load, table, Action.once(at, "ALTER TABLE " + table + " SET (" + options + ")"));
    }

    private static Action holdCatalogs(Load load, int at) {
        if (load.between(0, 1) == 0) {
            return Action.hold(at, UNTIL_THE_END, TAKE_SNAPSHOT);
        }
        load.settings.put("wal_level", "logical");
        return Action.once(at, "SELECT pg_create_logical_replication_slot('old_subscriber', 'pgoutput')");
    }

    /** So often that the count of dead rows gets less than half way to autovacuum's stock vacuum threshold. */
    private static Function<Observed, Evidence> resetStatistics(Load load, int from) {
        Churn churn = load.oneOf(load.churns);
        int every = (int) Math.max(2, 0.4 * (50 + 0.2 * churn.liveRows()) / churn.deadRowsPerSecond());
        for (int at = from; at < load.seconds + 60; at += every) {
            load.actions.add(Action.once(at, RESET_STATISTICS));
        }
        return observed -> observed.tableBloat(churn.table(), from);
    }

    /** There are clients enough for the rate to hold. */
    private static Function<Observed, Evidence> slowDown(Load load, int at, String share) {
        double seconds = load.between(300, 1800) / 1000.0;
        load.clients += (int) Math.ceil(1.5 * seconds * load.scripts.get(0).tps());
        delay(load, at, seconds, share);
        return observed -> observed.slowdown(at);
    }

    /** From a moment on, the first script takes longer by a share of some seconds. */
    private static void delay(Load load, int at, double seconds, String share) {
        Script script = load.scripts.get(0);
        String sleep = String.format(
                Locale.ROOT,
                "SELECT pg_sleep(%.3f + CASE WHEN since IS NULL THEN 0 ELSE %.3f * %s END) %s;\n",
                load.oneOf(List.of(0, 10, 40, 110)) / 1000.0,
                seconds,
                share,
                DELAYED);
        load.scripts.set(0, new Script(script.name(), script.tps(), script.text() + sleep));
        load.setup("CREATE TABLE delay AS SELECT NULL::timestamptz AS since;");
        load.actions.add(Action.once(at, "UPDATE delay SET since = now()"));
    }

    private static Function<Observed, Evidence> stall(Load load) {
        int count = load.between(4, 8);
        int every = load.seconds / count;
        for (int i = 0; i < count; i++) {
            int at = i * every + every * load.between(20, 55) / 100;
            load.actions.add(Action.hold(at, load.period(20, 80), LOCK_COUNTERS));
        }
        return Observed::stalls;
    }

    private static void refunds(Load load, double share, String sql) {
        load.setup("""
                CREATE TABLE refunds (id int PRIMARY KEY, cents int);
                INSERT INTO refunds VALUES (1, 0);
                """);
        load.script("refund", load.rate() * share, sql);
    }
}
