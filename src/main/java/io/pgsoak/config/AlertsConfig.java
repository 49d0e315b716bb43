package io.pgsoak.config;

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
    private static final int MAX_SILENCES = 1000;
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
            Duration stall,
            Duration stallProblem,
            double variation,
            double fall,
            double shortfall,
            double errors,
            long deadRows,
            double deadShare,
            long bloatBytes,
            long retainedWalBytes,
            long memoryBytes,
            Duration diskHorizon) {
        static Thresholds read(ConfigNode section) {
            return new Thresholds(
                    section.duration("stall", Duration.ofSeconds(1), Duration.ofHours(1)),
                    section.duration("stallProblem", Duration.ofSeconds(1), Duration.ofDays(1)),
                    section.ratio("variation", 0.01, 3),
                    fall(section),
                    section.ratio("shortfall", 0.001, 1),
                    errors(section),
                    section.whole("deadRows", 1, Long.MAX_VALUE),
                    section.ratio("deadShare", 0.01, 1000),
                    section.size("bloat", 1L << 50),
                    section.size("retainedWal", 1L << 50),
                    section.size("memory", 1L << 50),
                    section.duration("diskHorizon", Duration.ofMinutes(1), Duration.ofDays(3650)));
        }

        static double errors(ConfigNode section) {
            return section.ratio("errors", 0.000_001, 1);
        }

        static double fall(ConfigNode section) {
            return section.ratio("fall", 0.01, 1);
        }
    }

    public AlertsConfig {
        silences = List.copyOf(silences);
    }

    /** Takes the run's duration, which is null for a run without an end. */
    static AlertsConfig read(ConfigNode alerts, @Nullable Duration duration) {
        if (!alerts.has("window")) {
            Duration sixth = duration == null ? MAX_DEFAULT_WINDOW : duration.dividedBy(6);
            alerts.derive(
                    "window",
                    Format.duration(Collections.max(
                            List.of(MIN_DEFAULT_WINDOW, Collections.min(List.of(sixth, MAX_DEFAULT_WINDOW))))));
        }
        return new AlertsConfig(window(alerts), silences(alerts), Thresholds.read(alerts.section("thresholds")));
    }

    static List<Silence> silences(ConfigNode alerts) {
        return alerts.texts("silence", MAX_SILENCES).stream()
                .map(AlertsConfig::silence)
                .toList();
    }

    static Duration window(ConfigNode alerts) {
        return alerts.duration("window", Duration.ofSeconds(5), Duration.ofHours(2));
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
