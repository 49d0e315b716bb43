package io.pgsoak.config;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The lines of the schedule. Where several set the rate, the last that applies wins. */
public final class ScheduleConfig {
    static final String KEY = "schedule";

    private static final int MAX_LINES = 1000;

    /** Each may hold a thread and a connection. */
    private static final int MAX_ACTIONS = 100;

    private static final Set<String> TIMES = Set.of("at", "for", "every");

    /** What a line may do, with the keys that go with that beside its times. */
    private static final Map<String, Set<String>> VERBS = Map.of(
            "rate", Set.of(),
            "ramp", Set.of(),
            "curve", Set.of(),
            "sql", Set.of("undo", "name"),
            "command", Set.of("name"),
            "drill", Set.of("table", "name"));

    private final List<RateLine> rates = new ArrayList<>();
    private final List<ActionLine> actions = new ArrayList<>();
    private long lastStart;

    /** Takes the top of the configuration. */
    ScheduleConfig(ConfigGroup root) {
        JsonNode lines = root.node.path(KEY);
        if (root.node.hasNonNull(KEY)
                && (!lines.isArray()
                        || lines.size() > MAX_LINES
                        || !lines.valueStream().allMatch(JsonNode::isObject))) {
            throw root.wrong(KEY, "a list of up to " + Format.number(MAX_LINES) + " groups of keys");
        }
        for (int index = 0; index < lines.size(); index++) {
            ConfigGroup line = root.item(KEY, index);
            int number = index + 1;
            String verb = verb(ImmutableList.copyOf(line.node.fieldNames()), number);
            if (!line.node.hasNonNull(verb)) {
                throw line.wrong(verb, "a number for rate, a list of numbers for ramp and curve, and otherwise text");
            }
            ScheduleTimes times = line.bind(ScheduleTimes.class);
            lastStart = Math.max(lastStart, times.at());
            Labelled.find(RateLine.Shape.class, verb)
                    .ifPresentOrElse(
                            shape -> rates.add(RateLine.of(line, shape, times)),
                            () -> actions.add(
                                    ActionLine.of(line, number, Labelled.parse(ActionLine.Kind.class, verb), times)));
        }
        if (actions.size() > MAX_ACTIONS) {
            throw SoakException.badInput(
                    "A schedule takes at most " + MAX_ACTIONS + " lines of SQL, commands and drills.",
                    "Repeat one with 'every'.");
        }
    }

    public boolean setsRates() {
        return !rates.isEmpty();
    }

    /** The rate in a second of the load, or the usual one where no line applies. */
    public double rateAt(long second, double usual) {
        for (int line = rates.size() - 1; line >= 0; line--) {
            double rate = rates.get(line).at(second);
            if (!Double.isNaN(rate)) {
                return rate;
            }
        }
        return usual;
    }

    /** What stands for {@code workload.rate} where that is not set. */
    double openingRate() {
        boolean covers = rates.stream()
                .anyMatch(line -> line.times().at() == 0
                        && (line.times().length() == line.times().every()
                                || line.times().length() == 0
                                || (line.shape() == RateLine.Shape.RAMP
                                        && line.times().every() == 0)));
        if (!covers) {
            throw SoakException.badInput(
                    "The schedule sets the rate for only a part of the run.",
                    "Set workload.rate for the rest. A run is flat out throughout, or not at all.");
        }
        return rateAt(0, Double.NaN);
    }

    /** When the last of its lines first begins. */
    public Duration lastStart() {
        return Duration.ofSeconds(lastStart);
    }

    public List<ActionLine> actions() {
        return Collections.unmodifiableList(actions);
    }

    /** Hides what the lines would run. A command can hold a secret in any form. */
    static void mask(JsonNode lines) {
        for (JsonNode line : lines) {
            if (line.isArray()) {
                // An experiment lists whole schedules.
                mask(line);
            } else if (line instanceof ObjectNode keys) {
                Stream.of("sql", "undo")
                        .filter(keys::hasNonNull)
                        .forEach(key -> keys.put(
                                key, Secrets.maskStatement(keys.get(key).asText())));
                Stream.of("command").filter(keys::has).forEach(key -> keys.put(key, Secrets.MASK));
            }
        }
    }

    /** The schedule of a resumed run: the rates that it began with, and the present actions, since it stored none whole. */
    static ArrayNode resumed(JsonNode stored, JsonNode present) {
        Predicate<JsonNode> setsRate =
                line -> Arrays.stream(RateLine.Shape.values()).anyMatch(shape -> line.has(shape.label()));
        return JsonNodeFactory.instance
                .arrayNode()
                .addAll(stored.valueStream().filter(setsRate).toList())
                .addAll(present.valueStream().filter(setsRate.negate()).toList());
    }

    private static String verb(List<String> keys, int number) {
        List<String> verbs = keys.stream().filter(VERBS::containsKey).toList();
        if (verbs.size() != 1) {
            throw SoakException.badInput(
                    "Line " + number + " of the schedule does " + (verbs.isEmpty() ? "nothing." : "several things."),
                    "Give it one of rate, ramp, curve, sql, command and drill.");
        }
        Set<String> allowed = new TreeSet<>(Sets.union(TIMES, requireNonNull(VERBS.get(verbs.get(0)))));
        for (String key : keys) {
            if (!key.equals(verbs.get(0)) && !allowed.contains(key)) {
                throw SoakException.badInput(
                        "Line " + number + " of the schedule cannot have the key " + Format.quote(Secrets.mask(key))
                                + ".",
                        "Beside " + verbs.get(0) + " it takes " + String.join(", ", allowed) + ".");
            }
        }
        return verbs.get(0);
    }
}
