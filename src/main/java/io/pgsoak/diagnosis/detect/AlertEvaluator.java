package io.pgsoak.diagnosis.detect;

import static java.util.Objects.requireNonNull;

import io.pgsoak.config.Config;
import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertChange;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.EngineInput;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The alerts of a run: it runs every detector, and keeps each alert under its root, also those raised by another evaluator. */
public final class AlertEvaluator {
    /** An alert that outlives its root by this many windows is a finding of its own. */
    private static final int ORPHAN_WINDOWS = 2;

    private final Duration window;
    private final Map<AlertName, AlertStateMachine> stateMachines = new LinkedHashMap<>();
    private final Map<Alert.Id, Instant> orphanedAt = new HashMap<>();
    private final Map<AlertName, Instant> resolvedAt = new EnumMap<>(AlertName.class);

    private final Map<Alert.Id, Alert> external = new LinkedHashMap<>();

    /** Goes on with those of the earlier alerts that still fire. */
    public AlertEvaluator(Duration window, List<Detector> detectors, List<Alert> earlier) {
        this.window = window;
        detectors.forEach(
                detector -> stateMachines.put(detector.name(), new AlertStateMachine(detector, window, earlier)));
    }

    /** Goes on with a firing alert that another evaluator raised. */
    public void addExternal(Alert alert) {
        external.put(alert.id(), alert);
    }

    /** From now on, alerts with these names are for other evaluators to raise. */
    public void removeDetectors(Predicate<AlertName> names) {
        stateMachines.keySet().removeIf(names);
    }

    /**
     * Returns one change for each alert that has changed.
     *
     * @param changedElsewhere the alerts of other evaluators that the same tick has changed
     * @param failures hears of a detector that throws, which stops no other
     */
    public List<AlertChange> advance(
            DetectorContext context, List<Alert> changedElsewhere, BiConsumer<String, RuntimeException> failures) {
        Map<Alert.Id, AlertChange> changes = new LinkedHashMap<>();
        Consumer<AlertChange> collect = change -> changes.put(change.alert().id(), change);
        changedElsewhere.forEach(alert -> mirror(alert, context.now()).ifPresent(collect));
        stateMachines.forEach((name, stateMachine) -> {
            try {
                stateMachine.advance(context, collect);
            } catch (RuntimeException e) {
                failures.accept("The alert " + name.label(), e);
            }
        });
        if (changes.isEmpty() && orphanedAt.isEmpty()) {
            return List.of();
        }
        regroup(context.now(), changes);
        changes.values().stream()
                .filter(change -> change.kind() == AlertChange.Kind.RESOLVED)
                .forEach(change -> resolvedAt.put(change.alert().name(), change.at()));
        return List.copyOf(changes.values());
    }

    /** The alerts that an input fires by itself. */
    public List<AlertChange> onInput(EngineInput input, RecentHistory recent, RunTrend trend, Config config) {
        return stateMachines.values().stream()
                .flatMap(stateMachine -> stateMachine.onInput(input, recent, trend, config).stream())
                .toList();
    }

    public List<Alert> firing() {
        return Stream.concat(
                        stateMachines.values().stream().flatMap(stateMachine -> stateMachine.firing().stream()),
                        external.values().stream())
                .toList();
    }

    public Collection<Alert> firing(AlertName name) {
        AlertStateMachine stateMachine = stateMachines.get(name);
        Collection<Alert> own =
                stateMachine == null ? List.of() : Collections.unmodifiableCollection(stateMachine.firing());
        return external.isEmpty()
                ? own
                : Stream.concat(own.stream(), external.values().stream().filter(alert -> alert.name() == name))
                        .toList();
    }

    /** Of the problems that fire under some names, the one that is nearest to the cause. */
    public Optional<Alert> rootProblem(AlertName... names) {
        return problems(names).stream().findFirst();
    }

    /** All of them, causes before their effects. */
    public List<Alert> problems(AlertName... names) {
        return Stream.of(names)
                .flatMap(name -> firing(name).stream())
                .filter(Alert::isUnresolvedProblem)
                .sorted(RootCauseGrouping.ORDER)
                .toList();
    }

    /** What a firing alert is confined to, as in {@link Finding#table}. */
    public String tableOf(Alert alert) {
        AlertStateMachine stateMachine = stateMachines.get(alert.name());
        return stateMachine == null ? "" : stateMachine.tableOf(alert.subject());
    }

    public boolean isFiring(AlertName name) {
        return !firing(name).isEmpty();
    }

    /** Whether an alert of that name fires, or has done since a time. */
    public boolean hasFiredSince(AlertName name, Instant time) {
        return isFiring(name) || resolvedAt.getOrDefault(name, Instant.MIN).isAfter(time);
    }

    private Optional<AlertChange> mirror(Alert alert, Instant now) {
        Alert before = external.remove(alert.id());
        Alert after = alert.under(before == null ? null : before.root());
        if (after.isFiring()) {
            external.put(after.id(), after);
        }
        return after.equals(before) ? Optional.empty() : Optional.of(AlertChange.between(before, after, now));
    }

    private void regroup(Instant now, Map<Alert.Id, AlertChange> changes) {
        List<Alert> firing = firing();
        Map<Alert.Id, Alert.Id> roots = RootCauseGrouping.of(firing, this::tableOf);
        Set<Alert.Id> orphans = new HashSet<>();
        for (Alert alert : firing) {
            Alert.Id root = roots.get(alert.id());
            if (Objects.equals(root, alert.root())) {
                continue;
            }
            boolean rootIsGone = root == null
                    && firing.stream().noneMatch(other -> other.id().equals(alert.root()));
            if (rootIsGone
                    && orphanedAt
                            .computeIfAbsent(alert.id(), unused -> now)
                            .plus(window.multipliedBy(ORPHAN_WINDOWS))
                            .isAfter(now)) {
                orphans.add(alert.id());
                continue;
            }
            Alert moved = alert.under(root);
            if (external.replace(moved.id(), moved) == null) {
                requireNonNull(stateMachines.get(alert.name())).replace(moved);
            }
            AlertChange change = changes.get(alert.id());
            AlertChange.Kind kind = change != null && change.isNews()
                    ? change.kind()
                    : root == null ? AlertChange.Kind.CHANGED : AlertChange.Kind.UPDATED;
            changes.put(alert.id(), new AlertChange(kind, now, moved));
        }
        orphanedAt.keySet().retainAll(orphans);
    }
}
