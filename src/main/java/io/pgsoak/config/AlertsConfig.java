package io.pgsoak.config;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.base.Splitter;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Spelling;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How the detectors judge.
 *
 * @param window the time scale of judgement
 */
public record AlertsConfig(Duration window, List<Silence> silences, Thresholds thresholds) {
    private static final Duration MIN_DEFAULT_WINDOW = Duration.ofSeconds(20);
    private static final Duration MAX_DEFAULT_WINDOW = Duration.ofMinutes(10);
    static final int MAX_SILENCES = 1000;
    private static final String ANY = "*";

    /**
     * Alerts that are not to be raised.
     *
     * @param name null for all
     * @param subject in which {@code *} stands for any text
     */
    record Silence(@Nullable AlertName name, String subject) {
        boolean covers(AlertName alert, String candidate) {
            if (name != null && name != alert) {
                return false;
            }
            List<String> parts = Splitter.on(ANY).splitToList(subject);
            if (parts.size() == 1 || !candidate.startsWith(parts.get(0))) {
                return candidate.equals(subject);
            }
            int at = parts.get(0).length();
            for (String part : parts.subList(1, parts.size() - 1)) {
                int found = candidate.indexOf(part, at);
                if (found < 0) {
                    return false;
                }
                at = found + part.length();
            }
            return candidate.substring(at).endsWith(parts.get(parts.size() - 1));
        }
    }

    /** What counts as a fault. {@code config.yml} says what each means. */
    public record Thresholds(
            @Allowed(min = "1s", max = "1h") Duration stall,
            @Allowed(min = "1s", max = "1d") Duration stallProblem,
            @Allowed(min = "1%", max = "300%") double variation,
            @Allowed(min = "1%", max = "100%") double fall,
            @Allowed(min = "0.1%", max = "100%") double shortfall,
            @Allowed(min = "0.0001%", max = "100%") double errors,
            @Allowed(min = "1", max = "" + Long.MAX_VALUE) long deadRows,
            @Allowed(min = "1%", max = "100000%") double deadShare,
            @JsonProperty("bloat") @Allowed(max = "1024TB") long bloatBytes,

            @JsonProperty("retainedWal") @Allowed(max = "1024TB")
            long retainedWalBytes,

            @JsonProperty("memory") @Allowed(max = "1024TB") long memoryBytes,
            @Allowed(min = "1m", max = "3650d") Duration diskHorizon) {}

    @JsonCreator
    static AlertsConfig of(
            @Allowed(min = "5s", max = "2h") Duration window,
            @Allowed(maxItems = MAX_SILENCES) List<String> silence,
            Thresholds thresholds) {
        return new AlertsConfig(window, silences(silence), thresholds);
    }

    /** Takes the run's duration, which is null for a run without an end. */
    static Duration defaultWindow(@Nullable Duration duration) {
        Duration sixth = duration == null ? MAX_DEFAULT_WINDOW : duration.dividedBy(6);
        return Collections.max(List.of(MIN_DEFAULT_WINDOW, Collections.min(List.of(sixth, MAX_DEFAULT_WINDOW))));
    }

    static List<Silence> silences(List<String> entries) {
        return entries.stream().map(AlertsConfig::silence).toList();
    }

    public boolean isSilenced(AlertName name, String subject) {
        return silences.stream().anyMatch(silence -> silence.covers(name, subject));
    }

    private static Silence silence(String entry) {
        List<String> parts = Splitter.on(" on ").limit(2).trimResults().splitToList(entry);
        String name = parts.get(0).toLowerCase(Locale.ROOT);
        String subject = parts.size() == 2 ? parts.get(1) : ANY;
        if (name.equals(ANY)) {
            return new Silence(null, subject);
        }
        return new Silence(
                Labelled.find(AlertName.class, name)
                        .orElseThrow(() -> SoakException.badInput(
                                Format.quote(entry) + " in alerts.silence names no alert.",
                                "Did you mean "
                                        + Spelling.nearest(
                                                name,
                                                Arrays.stream(AlertName.values())
                                                        .map(alert -> alert.label())
                                                        .toList())
                                        + "? Write ALERT, or ALERT on SUBJECT.")),
                subject);
    }
}
