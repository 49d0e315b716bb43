package io.pgsoak.diagnosis.detect;

import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.SettingAccess;
import io.pgsoak.model.SettingChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Says how to change settings of the server, in the way that works for this role on this server. */
public final class SettingAdvice {
    /** A service takes a plain number, in the setting's own unit. */
    private static final Map<String, String> BASE_UNITS = Map.of(
            "max_wal_size", "MB",
            "autovacuum_work_mem", "kB",
            "autovacuum_naptime", "s",
            "checkpoint_timeout", "s",
            "autovacuum_vacuum_cost_delay", "ms");

    private SettingAdvice() {}

    public static String of(ServerSettings settings, String name, String value) {
        return of(settings, Map.of(name, value));
    }

    /** Words stand between the statements, since ALTER SYSTEM fails if it is sent together with another. */
    public static String of(ServerSettings settings, Map<String, String> values) {
        SettingAccess access = settings.access();
        List<SettingChange> changes = new TreeMap<>(values)
                .entrySet().stream()
                        .map(value -> SettingChange.ofServer(settings, value.getKey(), value.getValue(), ""))
                        .toList();
        List<String> sentences = new ArrayList<>();
        List<SettingChange> bySql = new ArrayList<>();
        changes.forEach(change -> withoutSql(access, change).ifPresentOrElse(sentences::add, () -> bySql.add(change)));
        if (!bySql.isEmpty()) {
            boolean permitted = bySql.stream().allMatch(change -> access.isPermitted(change.setting()));
            sentences.add((permitted ? "Run" : "As a superuser, run") + " each statement by itself: "
                    + bySql.stream().map(change -> change.sql() + " then ").collect(Collectors.joining())
                    + (bySql.stream().anyMatch(SettingChange::restart) ? "restart the server." : SettingChange.RELOAD));
        }
        return String.join(" ", sentences);
    }

    /** What to do where no role's ALTER SYSTEM would make a change; empty if one would. */
    public static Optional<String> withoutSql(SettingAccess access, SettingChange change) {
        if (access.managed()) {
            return Optional.of("In the managed server's parameters, set " + change.setting() + " to "
                    + inBaseUnit(change) + (change.restart() ? ", and restart it." : "."));
        }
        return access.override(change.setting())
                .map(where -> change.setting() + " is set " + where
                        + ", which wins over the configuration files. Change it there to "
                        + change.to()
                        + (access.sources().get(change.setting()) == SettingAccess.Source.COMMAND_LINE
                                ? ", and restart the server."
                                : "."));
    }

    private static String inBaseUnit(SettingChange change) {
        String unit = BASE_UNITS.get(change.setting());
        return unit == null || change.to().matches("[0-9.]+")
                ? change.to()
                : Math.round(ServerSettings.quantity(change.to()) / ServerSettings.quantity(1 + unit)) + " (" + unit
                        + ")";
    }
}
