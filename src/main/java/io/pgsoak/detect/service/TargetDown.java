package io.pgsoak.detect.service;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.history.Series;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Tick;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Severity;
import io.pgsoak.model.fact.LoginRefusal;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The server answers neither the probe nor the load, or it lets no client work. */
public final class TargetDown implements Detector {
    private static final String SUBJECT = "target";
    private static final Duration PATIENCE = Duration.ofSeconds(2);
    /** A refusal comes at once. A probe that took this long to fail was never answered. */
    private static final Duration SILENCE = Duration.ofSeconds(5);

    /** Clients pace their attempts, and so come back later than the probe. */
    private static final Duration RECONNECTING = Duration.ofSeconds(15);

    private @Nullable Instant downSince;
    private boolean silent;
    private @Nullable Instant shutOutSince;

    @Override
    public AlertName name() {
        return AlertName.TARGET_DOWN;
    }

    @Override
    public Timing timing(Duration window) {
        return Timing.prompt(Duration.ofSeconds(2));
    }

    @Override
    public List<Finding> judge(Scene scene) {
        Series up = scene.series(Metric.TARGET_UP.of());
        if (up.isEmpty()) {
            return List.of();
        }
        Optional<Instant> failingSince = up.holdsSince(value -> value == 0);
        shutOutSince = scene.tick() instanceof Tick.Driven tick
                        && tick.transactions() == 0
                        && tick.clients().isShutOut()
                ? requireNonNullElse(shutOutSince, tick.at())
                : null;
        if (failingSince.isEmpty() && shutOutSince != null && scene.tick() instanceof Tick.Driven tick) {
            downSince = null;
            if (up.lastAt(value -> value == 0)
                            .filter(scene.ago(RECONNECTING)::isBefore)
                            .isPresent()
                    && scene.isFiring(name())) {
                return List.of();
            }
            return shutOut(Duration.between(shutOutSince, scene.now()), tick.lastError());
        }
        // A server that carries load is up, even if it has no connection to spare for the probe.
        if (failingSince.isEmpty() || Arrays.stream(scene.throughput(PATIENCE)).sum() > 0) {
            downSince = null;
            return scene.allClear(name());
        }
        if (downSince == null) {
            Instant answered = up.lastAt(value -> value > 0).orElse(failingSince.get());
            silent = answered.plus(SILENCE).isBefore(failingSince.get());
            downSince = silent ? answered : failingSince.get();
        }
        Duration down = Duration.between(downSince, scene.now());
        if (down.compareTo(PATIENCE) < 0) {
            return List.of();
        }
        Optional<Finding> refused = refusedProbe(scene, down);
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
                "The server has failed every probe for " + Words.duration(down) + ", and no transaction finishes."));
    }

    private static List<Finding> shutOut(Duration time, String error) {
        if (time.compareTo(PATIENCE) <= 0) {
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
                "The server answers, but has let no client work for " + Words.duration(time) + "."));
    }

    /** The finding for a probe that has failed for some time, if that is because of its login. */
    static Optional<Finding> refusedProbe(Scene scene, Duration time) {
        return scene.fact(LoginRefusal.class)
                .map(LoginRefusal::error)
                .filter(LoginRefusal::isRefusal)
                .map(error -> authenticationFailed(error)
                        .of(
                                SUBJECT,
                                Severity.PROBLEM,
                                "The server answers, but pgsoak has had no connection for " + Words.duration(time)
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
}
