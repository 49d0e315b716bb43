package io.pgsoak.diagnosis.service;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.history.RecentSeries;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.LoginRefusal;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Severity;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The server answers neither the probe nor the load, or it lets no client work. */
public final class TargetDown extends Detector {
    private static final String SUBJECT = "target";
    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    /** A refusal comes at once. A probe that took this long to fail was never answered. */
    private static final Duration SILENCE = Duration.ofSeconds(5);

    /** Clients pace their attempts, and so come back later than the probe. */
    private static final Duration RECONNECTING = Duration.ofSeconds(15);

    private @Nullable Instant downSince;
    private boolean silent;
    private @Nullable Instant shutOutSince;

    public TargetDown() {
        super(AlertName.TARGET_DOWN, window -> Timing.prompt(Duration.ofSeconds(2)));
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        RecentSeries up = context.series(Metric.TARGET_UP.of());
        if (up.isEmpty()) {
            return List.of();
        }
        Optional<Instant> failingSince = up.holdsSince(value -> value == 0);
        shutOutSince = context.tick() instanceof Tick.Driven tick
                        && tick.transactions() == 0
                        && tick.clients().isShutOut()
                ? requireNonNullElse(shutOutSince, tick.at())
                : null;
        if (failingSince.isEmpty() && shutOutSince != null && context.tick() instanceof Tick.Driven tick) {
            downSince = null;
            if (up.lastAt(value -> value == 0)
                            .filter(context.ago(RECONNECTING)::isBefore)
                            .isPresent()
                    && context.isFiring(name())) {
                return List.of();
            }
            return shutOut(Duration.between(shutOutSince, context.now()), tick.lastError());
        }
        // A server that carries load is up, even if it has no connection to spare for the probe.
        if (failingSince.isEmpty() || Arrays.stream(context.throughput(TIMEOUT)).sum() > 0) {
            downSince = null;
            return context.allClear(name());
        }
        if (downSince == null) {
            Instant answered = up.lastAt(value -> value > 0).orElse(failingSince.get());
            silent = answered.plus(SILENCE).isBefore(failingSince.get());
            downSince = silent ? answered : failingSince.get();
        }
        Duration down = Duration.between(downSince, context.now());
        if (down.compareTo(TIMEOUT) < 0) {
            return List.of();
        }
        Optional<Finding> refused = refusedProbe(context, down);
        if (refused.isPresent()) {
            return List.of(refused.get());
        }
        Explanation explanation = silent
                ? new Explanation(
                        Cause.SERVER_UNRESPONSIVE,
                        Explanation.Blame.SERVER,
                        "It does not refuse connections, but never answers.",
                        "Check whether its processes are stopped, its host is frozen or the network drops packets. pgsoak keeps reconnecting.")
                : Explanation.unknown(
                        "", "Check that it runs and can be reached, and read its log. pgsoak keeps reconnecting.");
        return List.of(explanation.of(
                SUBJECT,
                Severity.PROBLEM,
                "The server has failed every probe for " + Format.duration(down) + ", and no transaction finishes."));
    }

    private static List<Finding> shutOut(Duration time, String error) {
        if (time.compareTo(TIMEOUT) <= 0) {
            return List.of();
        }
        Explanation explanation = LoginRefusal.isRefusal(error)
                ? authenticationFailed(error)
                : Explanation.unknown(
                        "The last error was " + error + ".",
                        "Make it writable, or free some connections. For a failover, name every host in the URL. pgsoak keeps reconnecting.");
        return List.of(explanation.of(
                SUBJECT,
                Severity.PROBLEM,
                "The server answers, but has let no client work for " + Format.duration(time) + "."));
    }

    /** The finding for a probe that has failed for some time, if that is because of its login. */
    public static Optional<Finding> refusedProbe(DetectorContext context, Duration time) {
        return context.fact(LoginRefusal.class)
                .map(LoginRefusal::error)
                .filter(LoginRefusal::isRefusal)
                .map(error -> authenticationFailed(error)
                        .of(
                                SUBJECT,
                                Severity.PROBLEM,
                                "The server answers, but pgsoak has had no connection for " + Format.duration(time)
                                        + "."));
    }

    private static Explanation authenticationFailed(String error) {
        return new Explanation(
                Cause.AUTHENTICATION_FAILED,
                Explanation.Blame.SERVER,
                "It refuses the login: " + error + ".",
                "If the password has changed, put the new one in the password file (PGPASSFILE or ~/.pgpass), which pgsoak reads for each attempt. "
                        + "One from the URL, PGPASSWORD or a systemd credential takes a restart of pgsoak, after which the run can be resumed. "
                        + "Otherwise check the role's LOGIN and VALID UNTIL, and pg_hba.conf.");
    }

    @Override
    protected Optional<Instant> began(DetectorContext context, String subject) {
        return Optional.ofNullable(downSince == null ? shutOutSince : downSince);
    }
}
