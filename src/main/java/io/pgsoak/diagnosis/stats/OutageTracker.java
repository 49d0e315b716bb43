package io.pgsoak.diagnosis.stats;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.RecentSeries;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.LoginRefusal;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Times in which the target did not serve the load: clients were cut off, or nothing got done and the probe had no
 * answer. Each becomes an event when it begins, and another once throughput is back.
 */
public final class OutageTracker {
    public static final Set<Event.Kind> KINDS = Set.of(Event.Kind.OUTAGE_BEGAN, Event.Kind.OUTAGE);

    /** The figure for the time from an outage's beginning until throughput was back. */
    public static final String RECOVERY = "recoverySeconds";

    /** The probe asks every second. */
    private static final Duration SILENCE = Duration.ofSeconds(3);

    private static final Duration USUAL = Duration.ofMinutes(1);
    private static final double STALLED_SHARE = 0.1;
    private static final double RECOVERED_SHARE = 0.8;

    /** Below this many a second, a single second says nothing. */
    private static final double MIN_TELLING_TPS = 5;

    /** What was seen. A later one says more than those before it. */
    private enum Sign implements Labelled {
        CONNECTIONS_LOST("Clients lost their connections, or could get none"),
        AUTHENTICATION_FAILED("The server refused pgsoak's login"),
        DOWN("The server was down"),
        UNRESPONSIVE("The server did not answer");

        private final String words;

        Sign(String words) {
            this.words = words;
        }
    }

    /** One whose event is still to come. */
    private static final class Open {
        final Instant began;
        final double usual;
        Sign sign;
        String error = "";
        String refusal = "";
        int refusedSeconds;
        int otherSeconds;

        @Nullable
        Instant over;

        Open(Instant began, double usual, Sign sign) {
            this.began = began;
            this.usual = usual;
            this.sign = sign;
        }
    }

    private final Duration longestRecovery;
    private @Nullable Open open;
    private Instant notBefore = Instant.EPOCH;
    private Instant next = Instant.EPOCH;

    public OutageTracker(Duration window) {
        longestRecovery = window;
    }

    /** Follows a stored event, so that an outage in which pgsoak was ended is closed after all. */
    public void recall(Event event) {
        open = event.kind() == Event.Kind.OUTAGE
                ? null
                : new Open(
                        event.at(),
                        0,
                        Labelled.find(Sign.class, event.subject()).orElse(Sign.DOWN));
    }

    /** Takes the rate that is asked for, if there is one. */
    public List<Event> advance(Tick tick, RecentHistory recent, @Nullable Double rate) {
        Instant end = tick.at().plusSeconds(tick.seconds());
        notBefore = tick.at().equals(next) ? notBefore : tick.at();
        next = end;
        RecentSeries up = recent.get(Metric.TARGET_UP.of());
        Sign sign = sign(tick, up, recent);
        List<Event> events = new ArrayList<>();
        if (sign != null && open != null && open.over != null) {
            close(null).ifPresent(events::add);
        }
        if (sign != null && open == null) {
            Instant began = began(tick, up);
            open = new Open(began, Math.min(usual(recent, began), requireNonNullElse(rate, Double.MAX_VALUE)), sign);
            events.add(Event.of(
                    Event.Kind.OUTAGE_BEGAN,
                    began,
                    sign.label(),
                    "An outage began. " + sign.words
                            + (sign == Sign.AUTHENTICATION_FAILED ? ": " + refusal(tick, recent) : "") + "."));
        }
        Open outage = open;
        if (outage == null) {
            return events;
        }
        if (sign != null) {
            outage.sign = Collections.max(List.of(outage.sign, sign));
            if (sign == Sign.AUTHENTICATION_FAILED) {
                outage.refusal = refusal(tick, recent);
                outage.refusedSeconds++;
            } else {
                outage.otherSeconds++;
            }
            if (tick instanceof Tick.Driven driven && driven.clients().cutOff() > 0) {
                outage.error = driven.lastError();
            }
            return events;
        }
        boolean telling = outage.usual >= MIN_TELLING_TPS;
        if (outage.over == null && (tick.transactions() > 0 || !telling || tick instanceof Tick.Watched)) {
            outage.over = tick.at();
            notBefore = tick.at();
        }
        if (outage.over != null && (!telling || tick.transactions() >= RECOVERED_SHARE * outage.usual)) {
            close(tick.at()).ifPresent(events::add);
        } else if (outage.over != null && outage.over.plus(longestRecovery).isBefore(end)) {
            close(null).ifPresent(events::add);
        }
        return events;
    }

    /** For when no more ticks will come. */
    public Optional<Event> cutShort() {
        return next.equals(Instant.EPOCH) ? Optional.empty() : close(null);
    }

    private @Nullable Sign sign(Tick tick, RecentSeries up, RecentHistory recent) {
        boolean failing = up.last().orElse(1) == 0;
        Instant heard = Collections.max(List.of(up.lastAt().orElse(next), notBefore));
        boolean silent = heard.plus(SILENCE).isBefore(next);
        // A server that carries load is up, even if it has no connection to spare for the probe.
        if ((failing || silent)
                && tick.transactions() <= STALLED_SHARE * (open == null ? usual(recent, tick.at()) : open.usual)) {
            return silent ? Sign.UNRESPONSIVE : probeRefusal(recent).isEmpty() ? Sign.DOWN : Sign.AUTHENTICATION_FAILED;
        }
        if (tick instanceof Tick.Driven driven && driven.clients().cutOff() > 0) {
            return LoginRefusal.isRefusal(driven.lastError()) ? Sign.AUTHENTICATION_FAILED : Sign.CONNECTIONS_LOST;
        }
        return null;
    }

    /** The server's words, in a second in which it refused a login. */
    private static String refusal(Tick tick, RecentHistory recent) {
        String ofProbe = probeRefusal(recent);
        return ofProbe.isEmpty() && tick instanceof Tick.Driven driven ? driven.lastError() : ofProbe;
    }

    private static String probeRefusal(RecentHistory recent) {
        return recent.fact(LoginRefusal.class).map(seen -> seen.fact().error()).orElse("");
    }

    /** When the server was last known to work. */
    private Instant began(Tick tick, RecentSeries up) {
        Instant lastCommit = tick instanceof Tick.Driven driven ? next.minus(driven.longestSilence()) : notBefore;
        Instant known = Collections.max(
                List.of(lastCommit, up.lastAt(value -> value > 0).orElse(notBefore), notBefore));
        return Collections.min(List.of(tick.at(), known.truncatedTo(ChronoUnit.SECONDS)));
    }

    private static double usual(RecentHistory recent, Instant until) {
        double[] rates = recent.get(Metric.THROUGHPUT_TPS.of()).rates(until.minus(USUAL), until);
        return rates.length == 0 ? 0 : Stats.median(rates);
    }

    private Optional<Event> close(@Nullable Instant recovered) {
        Open outage = open;
        open = null;
        if (outage == null) {
            return Optional.empty();
        }
        Instant over = requireNonNullElse(outage.over, next);
        Duration length = Duration.between(outage.began, over);
        Map<String, Double> figures = new HashMap<>(Map.of("seconds", (double) length.toSeconds()));
        String aftermath = outage.over == null ? "Its end was not seen." : "Throughput was not seen to come back.";
        if (recovered != null) {
            Duration recovery = Duration.between(outage.began, recovered);
            figures.put(RECOVERY, (double) recovery.toSeconds());
            aftermath = "Throughput was back after " + Format.duration(recovery) + ".";
        }
        // A restart is often what makes a changed password show, and then accounts for little of the outage.
        Sign sign = outage.refusedSeconds > outage.otherSeconds ? Sign.AUTHENTICATION_FAILED : outage.sign;
        String error = sign == Sign.AUTHENTICATION_FAILED || outage.error.isEmpty() ? outage.refusal : outage.error;
        return Optional.of(new Event(
                Event.Kind.OUTAGE,
                outage.began,
                over,
                sign.label(),
                sign.words + ", for " + Format.duration(length) + ". " + aftermath
                        + (error.isEmpty() ? "" : " The last error was " + error + "."),
                figures));
    }
}
