package io.pgsoak.detect.vacuum.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Scene;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.fact.Holders;
import io.pgsoak.model.fact.Settings;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Something may still need the dead rows, so no vacuum can remove them. */
public final class HorizonHolder {
    /** A standby's feedback is up to ten seconds old by design. */
    private static final Duration SHORTEST = Duration.ofSeconds(15);

    private HorizonHolder() {}

    static Optional<Explanation> explain(Backlog backlog) {
        return backlog.sign() == Backlog.Sign.UNSERVED
                ? Optional.empty()
                : find(backlog.scene()).map(holder -> explain(backlog.scene(), holder));
    }

    /** The oldest holder, if it has kept vacuum back for as long as vacuum is given to act. */
    public static Optional<Holders.Holder> find(Scene scene) {
        return find(scene, patience(scene));
    }

    /** Whether a holder is on its way to being named, so that its effects had better wait for it. */
    public static boolean isPending(Scene scene) {
        return find(scene).isEmpty()
                && find(scene, patience(scene).multipliedBy(2).dividedBy(5)).isPresent();
    }

    private static Duration patience(Scene scene) {
        return Collections.max(List.of(SHORTEST, scene.vacuumSpan()));
    }

    private static Optional<Holders.Holder> find(Scene scene, Duration least) {
        return scene.fact(Holders.class).stream()
                .flatMap(holders -> holders.oldest().stream())
                .min(Comparator.comparingLong((Holders.Holder holder) -> -holder.ageXids())
                        .thenComparing(Holders.Holder::kind))
                .filter(holder ->
                        holder.held().plus(scene.interval().dividedBy(2)).compareTo(least) >= 0);
    }

    public static Explanation explain(Scene scene, Holders.Holder holder) {
        String evidence = holder.who() + " has held the horizon for " + Words.duration(holder.held()) + ", and is "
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
        return CostThrottled.explain(new Backlog(scene, table, Backlog.Sign.SLOW, scene.vacuumSpan()))
                .map(why -> new Explanation(why.cause(), why.blame(), doing + " " + why.evidence(), why.advice()))
                .orElse(Explanation.unknown(
                        doing,
                        "See pg_stat_progress_analyze. A lower "
                                + scene.settings().now("default_statistics_target") + " makes that quicker."));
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
                        + "Nothing reads from the slot. Bring its standby back, or drop it: SELECT pg_drop_replication_slot("
                        + holder.handle() + ");";
            case STANDBY_FEEDBACK ->
                "A standby asks for this through hot_standby_feedback. End its oldest transaction, or turn the feedback off there, which lets such queries be cancelled.";
        };
    }
}
