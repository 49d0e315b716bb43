package io.pgsoak.model;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A new value for a setting of the server, or for an option of a table.
 *
 * @param setting as ALTER SYSTEM or ALTER TABLE names it
 * @param table quoted where it must be; null for the server
 * @param from the value in force before
 * @param inherited whether that value is not set at this level, so that RESET brings it back
 * @param reason a sentence
 */
public record SettingChange(
        String setting,
        @Nullable String table,
        String from,
        String to,
        boolean restart,
        boolean inherited,
        String reason) {
    public static final String RELOAD = "SELECT pg_reload_conf();";

    public static SettingChange ofServer(ServerSettings settings, String name, String to, String reason) {
        SettingAccess.Source source = settings.access().sources().get(name);
        return new SettingChange(
                name,
                null,
                settings.text(name),
                to,
                settings.needsRestart(name, to),
                source == null || source == SettingAccess.Source.FILE,
                reason);
    }

    /** The statement that makes it. */
    public String sql() {
        return assign(to);
    }

    /** The statement that takes it back. */
    public String undoSql() {
        if (!inherited) {
            return assign(from);
        }
        return table == null
                ? "ALTER SYSTEM RESET " + setting + ";"
                : "ALTER TABLE " + table + " RESET (" + setting + ");";
    }

    private boolean isOfSameSetting(SettingChange other) {
        return setting.equals(other.setting) && Objects.equals(table, other.table);
    }

    /** It takes the place of an earlier change of the same setting, and keeps the value that this began from. */
    public void addTo(List<SettingChange> changes) {
        SettingChange first =
                changes.stream().filter(this::isOfSameSetting).findFirst().orElse(this);
        changes.remove(first);
        changes.add(new SettingChange(
                setting,
                table,
                first.from,
                to,
                restart || first.restart,
                first.inherited,
                first.equals(this) ? reason : first.reason + " " + first.to + " did not do in a trial."));
    }

    /** The way back, by value. */
    public SettingChange reversed() {
        return new SettingChange(setting, table, to, from, restart, false, reason);
    }

    /** The same for a table under another name. */
    public SettingChange on(String otherTable) {
        return new SettingChange(setting, otherTable, from, to, restart, inherited, reason);
    }

    /** Such as {@code autovacuum_enabled of public.jobs}. */
    public String subject() {
        return table == null ? setting : setting + " of " + Format.oneLine(table);
    }

    /** Such as {@code max_wal_size from 1GB to 4GB}. */
    public String describe() {
        return subject() + " from " + from + " to " + to;
    }

    private String assign(String value) {
        String assignment =
                setting + " = " + (value.matches("on|off|-?[0-9.]+") ? value : "'" + value.replace("'", "''") + "'");
        return table == null
                ? "ALTER SYSTEM SET " + assignment + ";"
                : "ALTER TABLE " + table + " SET (" + assignment + ");";
    }
}
