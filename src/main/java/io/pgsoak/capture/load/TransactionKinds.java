package io.pgsoak.capture.load;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.pgsoak.capture.data.TwinTable;
import io.pgsoak.capture.source.SessionEvidence;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Groups statements into transactions. Those that were called equally often belong together, and the groups' counts must add up
 * to the transactions that the server counted. A group that does not fit is a loop or an option within the others.
 */
final class TransactionKinds {
    /** One kind of transaction, and how often it is run. */
    record Kind(double count, List<TwinStep> steps) {}

    private record Group(double count, List<SourceStatement> statements) {
        boolean writes() {
            return statements.stream().anyMatch(statement -> !statement.clauses.isEmpty());
        }

        Set<TwinTable> tables() {
            return statements.stream()
                    .flatMap(statement -> statement.steps.stream())
                    .map(TwinStep::table)
                    .collect(Collectors.toSet());
        }
    }

    private static final int MAX_KINDS = 60;
    private static final int MAX_MEAN_STATEMENTS = 50;

    private final SessionEvidence sessions;
    private final Map<SourceStatement, String> shapes = new HashMap<>();

    TransactionKinds(SessionEvidence sessions) {
        this.sessions = sessions;
    }

    List<Kind> of(List<SourceStatement> statements, double transactions) {
        double counted = statements.stream()
                .filter(SourceStatement::beginsTransaction)
                .mapToDouble(statement -> statement.calls)
                .sum();
        List<SourceStatement> work = statements.stream()
                .filter(statement -> !statement.controlsTransaction())
                .toList();
        work.forEach(statement -> shapes.put(statement, statement.tokens.shape()));
        // Some versions count a prepared BEGIN only once for each session, so a count that is far too low is none.
        double inBlocks = calls(work) - transactions;
        double begun = counted > 0.01 * transactions && counted > inBlocks / MAX_MEAN_STATEMENTS ? counted : 0;
        boolean noBlocks = begun == 0 && calls(work) <= 1.1 * transactions;
        List<SourceStatement> alone = new ArrayList<>(work.stream()
                .filter(statement -> noBlocks || standsAlone(statement).orElse(false))
                .toList());
        double room = begun == 0 ? Double.NEGATIVE_INFINITY : transactions - begun - calls(alone);
        // One that was never seen goes with those that were called as often.
        for (Group group : noBlocks ? List.<Group>of() : groups(work)) {
            List<SourceStatement> unseen = group.statements.stream()
                    .filter(statement -> standsAlone(statement).isEmpty())
                    .toList();
            boolean inBlock = isAbout(group.count, begun)
                    || group.statements.stream()
                            .anyMatch(statement -> !standsAlone(statement).orElse(true));
            if (!inBlock && calls(unseen) <= 1.1 * room) {
                alone.addAll(unseen);
                room -= calls(unseen);
            }
        }
        List<Kind> kinds = new ArrayList<>();
        alone.stream()
                .filter(statement -> !statement.steps.isEmpty())
                .forEach(statement -> kinds.add(new Kind(
                        Math.min(
                                statement.calls,
                                statement.steps.stream()
                                        .mapToDouble(TwinStep::calls)
                                        .sum()),
                        statement.steps)));
        Set<SourceStatement> done = Set.copyOf(alone);
        List<SourceStatement> rest = work.stream()
                .filter(statement -> !done.contains(statement) && !statement.steps.isEmpty())
                .toList();
        if (!rest.isEmpty()) {
            kinds.addAll(blocks(
                    groups(rest), Math.min(calls(rest), Math.max(Math.max(1, begun), transactions - calls(alone)))));
        }
        return kinds;
    }

    private Optional<Boolean> standsAlone(SourceStatement statement) {
        return sessions.standsAlone(requireNonNull(shapes.get(statement)));
    }

    /** Takes the commonest first. */
    private List<Group> groups(List<SourceStatement> statements) {
        List<Group> groups = new ArrayList<>();
        for (SourceStatement statement : statements) {
            if (groups.isEmpty() || !isAbout(statement.calls, groups.get(groups.size() - 1).count)) {
                groups.add(new Group(statement.calls, new ArrayList<>()));
            }
            groups.get(groups.size() - 1).statements.add(statement);
        }
        return groups;
    }

    /** Counts differ by the transactions that were under way at either end. */
    private boolean isAbout(double one, double other) {
        return Math.abs(one - other) <= Math.min(Math.max(1, sessions.mostAtOnce()), 0.02 * other);
    }

    private List<Kind> blocks(List<Group> groups, double blocks) {
        Map<Group, List<TwinStep>> kinds = new LinkedHashMap<>();
        List<Group> others = new ArrayList<>();
        double sum = 0;
        for (Group group : groups.stream()
                .sorted(Comparator.comparingInt((Group group) -> -Math.min(2, group.statements.size()))
                        .thenComparing(group -> !group.writes()))
                .toList()) {
            if (sum + group.count <= 1.03 * blocks + 1
                    && kinds.size() < MAX_KINDS
                    && kinds.keySet().stream().noneMatch(kind -> seenTogether(kind, group))) {
                sum += group.count;
                kinds.put(group, new ArrayList<>());
                group.statements.forEach(
                        statement -> add(statement, group.count / statement.calls, requireNonNull(kinds.get(group))));
            } else {
                others.add(group);
            }
        }
        List<Group> spare = sum < 0.9 * blocks ? List.of(new Group(Math.ceil(blocks - sum), List.of())) : List.of();
        List<Group> anchors = List.copyOf(kinds.keySet());
        spare.forEach(group -> kinds.put(group, new ArrayList<>()));
        for (Group group : others) {
            List<Group> hosts = exactHosts(group, anchors)
                    .orElseGet(() -> Stream.concat(likelyHosts(group, anchors).stream(), spare.stream())
                            .toList());
            double all = hosts.stream().mapToDouble(Group::count).sum();
            hosts.forEach(host -> group.statements.forEach(
                    statement -> add(statement, host.count / all, requireNonNull(kinds.get(host)))));
        }
        return kinds.entrySet().stream()
                .filter(kind -> !kind.getValue().isEmpty())
                .map(kind -> new Kind(kind.getKey().count, kind.getValue()))
                .toList();
    }

    /** A loop of a fixed length in one kind, or what two kinds or all of them have in common. */
    private Optional<List<Group>> exactHosts(Group group, List<Group> anchors) {
        return Streams.concat(
                        Stream.of(anchors),
                        anchors.stream().map(List::of),
                        anchors.size() < 2
                                ? Stream.of()
                                : Sets.combinations(
                                                new LinkedHashSet<>(IntStream.range(0, anchors.size())
                                                        .boxed()
                                                        .toList()),
                                                2)
                                        .stream()
                                        .map(pair ->
                                                pair.stream().map(anchors::get).toList()))
                .filter(hosts -> {
                    double count = hosts.stream().mapToDouble(Group::count).sum();
                    double times = Math.rint(group.count / count);
                    return count > 0
                            && times >= 1
                            && (times == 1 || hosts.size() != 2 || anchors.size() == 2)
                            && isAbout(group.count / times, count);
                })
                .findFirst();
    }

    private List<Group> likelyHosts(Group group, List<Group> anchors) {
        List<Group> seen =
                anchors.stream().filter(anchor -> seenTogether(anchor, group)).toList();
        List<Group> related = anchors.stream()
                .filter(anchor -> !Collections.disjoint(anchor.tables(), group.tables()))
                .toList();
        return !seen.isEmpty() ? seen : !related.isEmpty() ? related : anchors;
    }

    private boolean seenTogether(Group one, Group other) {
        return one.statements.stream()
                .anyMatch(first -> other.statements.stream()
                        .anyMatch(second -> sessions.seenTogether(
                                requireNonNull(shapes.get(first)), requireNonNull(shapes.get(second)))));
    }

    private static void add(SourceStatement statement, double share, List<TwinStep> steps) {
        statement.steps.forEach(step -> steps.add(step.with(share * step.calls(), step.rows())));
    }

    private static double calls(List<SourceStatement> statements) {
        return statements.stream().mapToDouble(statement -> statement.calls).sum();
    }
}
