package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.RelationNames;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.XminHolders;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Something may still need the dead rows, so no vacuum can remove them. */
final class HorizonHolder {
    /** A standby's feedback is up to ten seconds old by design. */
    private static final Duration MIN_LENGTH = Duration.ofSeconds(15);

    private HorizonHolder() {}

    static Optional<Explanation> explain(VacuumBacklog backlog) {
        return backlog.sign() == VacuumBacklog.Sign.UNSERVED
                ? Optional.empty()
                : find(backlog.context(), backlog.table()).map(holder -> explain(backlog.context(), holder));
    }

    /** Those that have held for as long as vacuum is given to act, oldest first. */
    static Stream<XminHolders.Holder> all(DetectorContext context) {
        return all(context, minHold(context));
    }

    /** The oldest of them that keeps a table's dead rows from vacuum. */
    static Optional<XminHolders.Holder> find(DetectorContext context, String table) {
        return all(context).filter(holder -> holds(context, holder, table)).findFirst();
    }

    /** Whether a holder is on its way to being named, so that its effects had better wait for it. */
    static boolean isPending(DetectorContext context, String table) {
        return find(context, table).isEmpty()
                && all(context, minHold(context).multipliedBy(2).dividedBy(5))
                        .anyMatch(holder -> holds(context, holder, table));
    }

    /** Whether it keeps the rows that die in a table from vacuum. */
    static boolean holds(DetectorContext context, XminHolders.Holder holder, String table) {
        return switch (holder.scope()) {
            case DATABASE -> true;
            case CATALOGS -> RelationNames.isCatalog(table);
            case OTHER_DATABASE -> vacuumsLeaveRows(context, table);
            case PRUNING -> false;
        };
    }

    /** Vacuums have finished, and the dead rows have gone on rising as if none had. */
    private static boolean vacuumsLeaveRows(DetectorContext context, String table) {
        TableActivity activity = new TableActivity(context, table, context.vacuumPeriod());
        double[] dead = activity.deadRows();
        return activity.vacuums() >= 2
                && dead.length > 1
                && !Stats.hasFallen(dead, 0.9)
                && dead[dead.length - 1] - dead[0] > (activity.died() + activity.hotUpdated()) / 2;
    }

    private static Duration minHold(DetectorContext context) {
        return Collections.max(List.of(MIN_LENGTH, context.vacuumPeriod()));
    }

    private static Stream<XminHolders.Holder> all(DetectorContext context, Duration least) {
        return context.fact(XminHolders.class).stream()
                .flatMap(holders -> holders.oldest().stream())
                .filter(holder ->
                        holder.held().plus(context.interval().dividedBy(2)).compareTo(least) >= 0)
                .sorted(Comparator.comparingLong((XminHolders.Holder holder) -> -holder.ageXids())
                        .thenComparing(XminHolders.Holder::scope)
                        .thenComparing(XminHolders.Holder::kind));
    }

    static Explanation explain(DetectorContext context, XminHolders.Holder holder) {
        String held = switch (holder.scope()) {
            case DATABASE, OTHER_DATABASE -> "the horizon";
            case CATALOGS -> "the catalogs' horizon (catalog_xmin)";
            case PRUNING -> "a snapshot, which on this version stops pruning in every database,";
        };
        String evidence = holder.who() + " has held " + held + " for " + Format.duration(holder.held()) + ", and is "
                + Format.count(holder.ageXids(), "transaction") + " behind."
                + (holder.doing() == XminHolders.Doing.CLIENT_WRITE
                        ? " It is stuck writing to its client (Client:ClientWrite), which does not read."
                        : "")
                + (holder.details().isEmpty() ? "" : " " + holder.details());
        if (holder.doing() == XminHolders.Doing.AUTOANALYZE) {
            Explanation why = analyze(context, holder.analyzed());
            return new Explanation(
                    why.cause(), Explanation.Blame.SERVER, evidence + " " + why.evidence(), why.advice());
        }
        Cause cause = switch (holder.kind()) {
            case SESSION -> Cause.OPEN_TRANSACTION;
            case PREPARED_TRANSACTION -> Cause.PREPARED_TRANSACTION;
            case REPLICATION_SLOT -> Cause.REPLICATION_SLOT;
            case STANDBY_FEEDBACK -> Cause.STANDBY_FEEDBACK;
        };
        return new Explanation(cause, Explanation.Blame.SERVER, evidence, advice(holder, context.settings()));
    }

    /** Nobody has left that transaction open. What matters is why it takes so long. */
    private static Explanation analyze(DetectorContext context, String table) {
        String doing = "It analyzes " + (table.isEmpty() ? "a table" : table) + ".";
        VacuumBacklog backlog = new VacuumBacklog(context, table, VacuumBacklog.Sign.SLOW, context.vacuumPeriod());
        Explanation why = CostThrottled.explain(backlog)
                .orElseGet(() -> VacuumCauses.unknown(
                        backlog,
                        "See pg_stat_progress_analyze. A lower "
                                + context.settings().now("default_statistics_target")
                                + " makes that quicker, and so does a higher "
                                + context.settings().now("autovacuum_vacuum_cost_limit") + "."));
        return new Explanation(why.cause(), why.blame(), (doing + " " + why.evidence()).strip(), why.advice());
    }

    private static String advice(XminHolders.Holder holder, ServerSettings settings) {
        return switch (holder.kind()) {
            case SESSION ->
                prevention(holder.doing(), settings)
                        + ". End its transaction, or the session: SELECT pg_terminate_backend(" + holder.handle()
                        + ");";
            case PREPARED_TRANSACTION ->
                "It survives a restart. Find out why its transaction manager left it, and then, in its database, commit it or: ROLLBACK PREPARED "
                        + holder.handle() + ";";
            case REPLICATION_SLOT ->
                (settings.major() >= 18
                                ? settings.now("idle_replication_slot_timeout") + " gives up on idle slots. "
                                : "")
                        + (holder.doing() == XminHolders.Doing.IDLE
                                ? "Nothing reads from the slot. Bring its consumer back"
                                : "Have its consumer confirm what it has read")
                        + ", or drop it: SELECT pg_drop_replication_slot("
                        + holder.handle() + ");";
            case STANDBY_FEEDBACK ->
                "A standby asks for this through hot_standby_feedback. End its oldest transaction, or turn the feedback off there, which lets such queries be cancelled.";
        };
    }

    private static String prevention(XminHolders.Doing doing, ServerSettings settings) {
        if (doing == XminHolders.Doing.CLIENT_WRITE) {
            return "Have the client read its results and notifications. No timeout of a transaction ends this, but over TCP "
                    + settings.now("tcp_user_timeout") + " does";
        }
        return "To prevent it, set "
                + settings.now(
                        doing == XminHolders.Doing.IDLE ? "idle_in_transaction_session_timeout" : "statement_timeout")
                + (settings.major() >= 17 ? " or " + settings.now("transaction_timeout") : "");
    }
}
