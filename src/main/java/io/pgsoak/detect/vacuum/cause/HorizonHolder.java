package io.pgsoak.detect.vacuum.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Scene;
import io.pgsoak.history.Course;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.fact.Holders;
import io.pgsoak.model.fact.Settings;
import java.time.Duration;
import java.util.Comparator;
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
        double least =
                (double) Math.max(SHORTEST.toSeconds(), scene.vacuumSpan().toSeconds());
        return scene.fact(Holders.class).stream()
                .flatMap(holders -> holders.oldest().stream())
                .min(Comparator.comparingLong((Holders.Holder holder) -> -holder.ageXids())
                        .thenComparing(Holders.Holder::kind))
                .filter(holder -> seconds(scene, holder) >= least);
    }

    /**
     * How far back in time it holds: as long as it has been seen to, or as long as the run took to use up its age in ids.
     * The second also covers long transactions that relieve each other.
     */
    public static double seconds(Scene scene, Holders.Holder holder) {
        Course course = scene.course();
        double since = course.curve(Metric.XIDS_ASSIGNED.of()).since((double) holder.ageXids());
        double byIds =
                holder.ageXids() == 0 ? 0 : course.seconds() - (Double.isNaN(since) ? 0 : since + course.grain());
        return Math.max((double) holder.held().toSeconds(), byIds);
    }

    public static Explanation explain(Scene scene, Holders.Holder holder) {
        Cause cause = switch (holder.kind()) {
            case SESSION -> Cause.OPEN_TRANSACTION;
            case PREPARED_TRANSACTION -> Cause.PREPARED_TRANSACTION;
            case REPLICATION_SLOT -> Cause.REPLICATION_SLOT;
            case STANDBY_FEEDBACK -> Cause.STANDBY_FEEDBACK;
        };
        return new Explanation(
                cause,
                Explanation.Blame.SERVER,
                holder.who() + " has held the horizon for " + Words.seconds(seconds(scene, holder)) + ", and is "
                        + Words.count(holder.ageXids(), "transaction") + " behind.",
                advice(holder, scene.settings()));
    }

    private static String advice(Holders.Holder holder, Settings settings) {
        return switch (holder.kind()) {
            case SESSION ->
                "End its transaction, or run SELECT pg_terminate_backend(" + holder.handle() + "); To prevent it, set "
                        + settings.now(holder.idle() ? "idle_in_transaction_session_timeout" : "statement_timeout")
                        + (settings.major() >= 17 ? " or " + settings.now("transaction_timeout") : "") + ".";
            case PREPARED_TRANSACTION ->
                "In its database, run COMMIT PREPARED " + holder.handle() + " or ROLLBACK PREPARED " + holder.handle()
                        + ". It survives a restart. Find out why its transaction manager left it.";
            case REPLICATION_SLOT ->
                "Nothing reads from the slot. Bring its standby back, or run SELECT pg_drop_replication_slot("
                        + holder.handle() + ");"
                        + (settings.major() >= 18
                                ? " " + settings.now("idle_replication_slot_timeout") + " gives up on idle slots."
                                : "");
            case STANDBY_FEEDBACK ->
                "A standby asks for this through hot_standby_feedback. End its oldest transaction, or turn the feedback off there, which lets such queries be cancelled.";
        };
    }
}
