package io.pgsoak.app.web;

import com.google.common.base.Splitter;
import io.pgsoak.config.Durations;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Spelling;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the API's query parameters. A bad one is a {@link SoakException}, which is answered with status 400. */
final class QueryParams {
    private static final Instant FAR_FUTURE = Instant.parse("9999-01-01T00:00:00Z");
    private static final Duration MAX_STEP = Duration.ofDays(366);

    /** From one time up to, but not including, another. */
    record Range(Instant from, Instant to) {}

    private QueryParams() {}

    static Range range(@Nullable String from, @Nullable String to) {
        Range range = new Range(time("from", from, Instant.EPOCH), time("to", to, FAR_FUTURE));
        if (range.to.isBefore(range.from)) {
            throw SoakException.badInput("from lies after to.", "Swap them.");
        }
        return range;
    }

    static @Nullable Duration step(@Nullable String text) {
        if (text == null || text.isEmpty()) {
            return null;
        }
        return Durations.parse(text.matches("[0-9]+") ? text + "s" : text)
                .filter(step -> step.toSeconds() >= 1 && step.toMillisPart() == 0 && step.compareTo(MAX_STEP) <= 0)
                .orElseThrow(() -> wrong(
                        "step",
                        text,
                        "whole seconds, from 1s to " + Format.duration(MAX_STEP) + ", such as 10, 10s or 5m"));
    }

    static int limit(String text, int most) {
        int limit = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
        if (limit < 1 || limit > most) {
            throw wrong("limit", text, "a whole number from 1 to " + most);
        }
        return limit;
    }

    /** The metrics named, or else all but those that have a series for each relation. */
    static Set<Metric> metrics(List<String> names) {
        Set<Metric> metrics = each(names)
                .map(name -> named(
                        Metric.class,
                        "series",
                        name.replaceFirst("^pgsoak_", "").replaceFirst("_total$", "")))
                .collect(Collectors.toSet());
        return metrics.isEmpty()
                ? Arrays.stream(Metric.values())
                        .filter(metric -> !metric.isPerRelation())
                        .collect(Collectors.toSet())
                : metrics;
    }

    /** The kinds of event named, or else all. */
    static Set<Event.Kind> kinds(List<String> names) {
        Set<Event.Kind> kinds = each(names)
                .map(name -> named(Event.Kind.class, "kind of event", name))
                .collect(Collectors.toSet());
        return kinds.isEmpty() ? EnumSet.allOf(Event.Kind.class) : kinds;
    }

    private static Stream<String> each(List<String> lists) {
        return lists.stream().flatMap(Splitter.on(',').omitEmptyStrings()::splitToStream);
    }

    static boolean flag(String name, String text) {
        if (!text.equals("true") && !text.equals("false")) {
            throw wrong(name, text, "true or false");
        }
        return text.equals("true");
    }

    static <E extends Enum<E> & Labelled> E named(Class<E> type, String noun, String name) {
        return Labelled.find(type, name)
                .orElseThrow(() -> SoakException.badInput(
                        "There is no " + noun + " " + Format.quote(name) + ".",
                        "Did you mean "
                                + Spelling.nearest(
                                        name,
                                        Arrays.stream(type.getEnumConstants())
                                                .map(constant -> constant.label())
                                                .toList())
                                + "?"));
    }

    private static Instant time(String name, @Nullable String text, Instant otherwise) {
        if (text == null || text.isEmpty()) {
            return otherwise;
        }
        try {
            // The plus sign of an offset arrives as a space unless it was escaped.
            Instant time = text.matches("[0-9]{1,11}")
                    ? Instant.ofEpochSecond(Long.parseLong(text))
                    : OffsetDateTime.parse(text.replace(' ', '+')).toInstant();
            return Collections.max(List.of(Instant.EPOCH, Collections.min(List.of(time, FAR_FUTURE))));
        } catch (DateTimeParseException e) {
            throw wrong(name, text, "a time such as 2026-01-31T09:30:00Z, or seconds since 1970");
        }
    }

    private static SoakException wrong(String name, String text, String expected) {
        return SoakException.badInput(name + " cannot be " + Format.quote(text) + ".", "It must be " + expected + ".");
    }
}
