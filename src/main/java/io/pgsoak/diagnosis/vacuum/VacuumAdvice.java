package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.SettingAdvice;
import io.pgsoak.model.RelationNames;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Says how to change what autovacuum goes by for one table: by its own options, or by the server's settings. */
final class VacuumAdvice {
    private VacuumAdvice() {}

    static boolean takesOptions(VacuumBacklog backlog) {
        return backlog.watched()
                .filter(table -> RelationNames.takesOptions(
                        backlog.table(), !table.partitionOf().isEmpty()))
                .isPresent();
    }

    /** Whether the table's options are all that this role can change. */
    private static boolean onlyOptions(VacuumBacklog backlog, Collection<String> names) {
        return takesOptions(backlog)
                && backlog.state().mayAlter()
                && !names.stream().allMatch(backlog.settings().access()::canAlter);
    }

    /** For settings of the server that are at fault. They come second where this role cannot change them. */
    static String ofServer(VacuumBacklog backlog, Map<String, String> values) {
        String server = SettingAdvice.of(backlog.settings(), values);
        return onlyOptions(backlog, values.keySet())
                ? ofTable(backlog, values)
                        + " That is for this table alone, and the others need the server's value changed. " + server
                : server;
    }

    static String ofTable(VacuumBacklog backlog, Map<String, String> values) {
        return alterTable(
                backlog,
                new TreeMap<>(values)
                        .entrySet().stream()
                                .map(value -> backlog.optionName(value.getKey()) + " = " + value.getValue())
                                .collect(Collectors.joining(", ", "SET (", ")")));
    }

    static String alterTable(VacuumBacklog backlog, String action) {
        return (backlog.state().mayAlter() ? "Run" : "As the table's owner, run") + " ALTER TABLE "
                + RelationNames.ownerOf(backlog.table()) + " " + action + ";";
    }
}
