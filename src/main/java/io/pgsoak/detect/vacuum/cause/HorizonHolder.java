package io.pgsoak.detect.vacuum.cause;

import io.pgsoak.analysis.Stats;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Scene;
import io.pgsoak.model.Relations;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.fact.Holders;
import io.pgsoak.model.fact.Settings;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Something may still need the dead rows, so no vacuum can remove them. */
public final class HorizonHolder {
    /** A standby's feedback is up to ten seconds old by design. */
    private static final Duration SHORTEST = Duration.ofSeconds(15);

    private HorizonHolder() {}

    static Optional<Explanation> explain(Backlog backlog) {
        return backlog.sign() == Backlog.Sign.UNSERVED
                ? Optional.empty()
                : find(backlog.scene(), backlog.table()).map(holder -> explain(backlog.scene(), holder));
    }

    /** Those that have held for as long as vacuum is given to act, oldest first. */
    public static Stream<Holders.Holder> all(Scene scene) {
        return all(scene, patience(scene));
    }

    /** The oldest of them that keeps a table's dead rows from vacuum. */
    public static Optional<Holders.Holder> find(Scene scene, String table) {
        return all(scene).filter(holder -> holds(scene, holder, table)).findFirst();
    }

    /** Whether a holder is on its way to being named, so that its effects had better wait for it. */
    public static boolean isPending(Scene scene, String table) {
        return find(scene, table).isEmpty()
                && all(scene, patience(scene).multipliedBy(2).dividedBy(5))
                        .anyMatch(holder -> holds(scene, holder, table));
    }

    /** Whether it keeps the rows that die in a table from vacuum. */
    public static boolean holds(Scene scene, Holders.Holder holder, String table) {
        return switch (holder.scope()) {
            case DATABASE -> true;
            case CATALOGS -> Relations.isCatalog(table);
            case OTHER_DATABASE -> vacuumsLeaveRows(scene, table);
            case PRUNING -> false;
        };
    }

    /** Vacuums have finished, and the dead rows have gone on rising as if none had. */
    private static boolean vacuumsLeaveRows(Scene scene, String table) {
        TableActivity activity = new TableActivity(scene, table, scene.vacuumSpan());
        double[] dead = activity.deadRows();
        return activity.vacuums() >= 2
                && dead.length > 1
                && !Stats.hasFallen(dead, 0.9)
                && dead[dead.length - 1] - dead[0] > (activity.died() + activity.hotUpdated()) / 2;
    }

    private static Duration patience(Scene scene) {
        return Collections.max(List.of(SHORTEST, scene.vacuumSpan()));
    }

    private static Stream<Holders.Holder> all(Scene scene, Duration least) {
        return scene.fact(Holders.class).stream()
                .flatMap(holders -> holders.oldest().stream())
                .filter(holder ->
                        holder.held().plus(scene.interval().dividedBy(2)).compareTo(least) >= 0)
                .sorted(Comparator.comparingLong((Holders.Holder holder) -> -holder.ageXids())
                        .thenComparing(Holders.Holder::scope)
                        .thenComparing(Holders.Holder::kind));
    }

    public static Explanation explain(Scene scene, Holders.Holder holder) {
        String held = switch (holder.scope()) {
            case DATABASE, OTHER_DATABASE -> "the horizon";
            case CATALOGS -> "the catalogs' horizon (catalog_xmin)";
            case PRUNING -> "a snapshot, which on this version stops pruning in every database,";
        };
        String evidence = holder.who() + " has held " + held + " for " + Words.duration(holder.held()) + ", and is "
                + Words.count(holder.ageXids(), "transaction") + " behind.";
        if (holder.doing() == Holders.Doing.AUTOANALYZE) {
            Explanation why = analyze(scene, holder.analyzed());
            return new Explanation(
                    why.cause(), Explanation.Blame.SERVER, evidence + " " + why.evidence(), why.advice());
        }
        Cause cause = switch (holder.kind()) {
            case SESSION -> Cause.OPEN_TRANSACTION;
            case PREPARED_TRANSACTION -> Cause.PREPARED_TRANSACTION;
            case REPLICATION_SLOT -> Cause.REPLICATION_SLOT;
            case STANDBY_FEEDBACK -> Cause.STANDBY_FEEDBACK;
        };
        return new Explanation(cause, Explanation.Blame.SERVER, evidence, advice(holder, scene.settings()));
    }

    /** Nobody has left that transaction open. What matters is why it takes so long. */
    private static Explanation analyze(Scene scene, String table) {
        String doing = "It analyzes " + (table.isEmpty() ? "a table" : table) + ".";
        Backlog backlog = new Backlog(scene, table, Backlog.Sign.SLOW, scene.vacuumSpan());
        Explanation why = CostThrottled.explain(backlog)
                .orElseGet(() -> VacuumCauses.unknown(
                        backlog,
                        "See pg_stat_progress_analyze. A lower "
                                + scene.settings().now("default_statistics_target")
                                + " makes that quicker, and so does a higher "
                                + scene.settings().now("autovacuum_vacuum_cost_limit") + "."));
        return new Explanation(why.cause(), why.blame(), (doing + " " + why.evidence()).strip(), why.advice());
    }

    private static String advice(Holders.Holder holder, Settings settings) {
        return switch (holder.kind()) {
            case SESSION ->
                "To prevent it, set "
                        + settings.now(
                                holder.doing() == Holders.Doing.IDLE
                                        ? "idle_in_transaction_session_timeout"
                                        : "statement_timeout")
                        + (settings.major() >= 17 ? " or " + settings.now("transaction_timeout") : "")
                        + ". End its transaction, or the session: SELECT pg_terminate_backend(" + holder.handle()
                        + ");";
            case PREPARED_TRANSACTION ->
                "It survives a restart. Find out why its transaction manager left it, and then, in its database, commit it or: ROLLBACK PREPARED "
                        + holder.handle() + ";";
            case REPLICATION_SLOT ->
                (settings.major() >= 18
                                ? settings.now("idle_replication_slot_timeout") + " gives up on idle slots. "
                                : "")
                        + (holder.doing() == Holders.Doing.IDLE
                                ? "Nothing reads from the slot. Bring its consumer back"
                                : "Have its consumer confirm what it has read")
                        + ", or drop it: SELECT pg_drop_replication_slot("
                        + holder.handle() + ");";
            case STANDBY_FEEDBACK ->
                "A standby asks for this through hot_standby_feedback. End its oldest transaction, or turn the feedback off there, which lets such queries be cancelled.";
        };
    }
}
