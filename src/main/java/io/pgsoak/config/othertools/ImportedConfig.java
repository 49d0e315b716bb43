package io.pgsoak.config.othertools;

import io.pgsoak.config.ConfigTree;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** What another tool's file comes to in pgsoak's keys. Nothing that it gives out holds a password. */
public final class ImportedConfig {
    /** Takes the value as it may be shown, and the file's keys that it follows from. */
    private record Setting(String key, String value, String shown, String source, boolean isYaml) {}

    private final String tool;
    private final ImportedKeys keys;
    private final List<Setting> settings = new ArrayList<>();

    ImportedConfig(String tool, ImportedKeys keys) {
        this.tool = tool;
        this.keys = keys;
    }

    /** Such as {@code BenchmarkSQL 5}. */
    public String tool() {
        return tool;
    }

    /** The names of the file's keys that have no effect. */
    public List<String> unused() {
        return keys.unused();
    }

    /** For people to read: a line for each setting, and one for each key that has no effect. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>(List.of("Translated from the settings of " + tool + ":"));
        settings.forEach(
                setting -> lines.add("  " + setting.key + " = " + setting.shown + " (" + setting.source + ")"));
        unused().forEach(key -> lines.add("  " + key + " has no effect"));
        return lines;
    }

    void set(String key, Object value, String source) {
        String text =
                value instanceof BigDecimal number ? number.stripTrailingZeros().toPlainString() : value.toString();
        setSecret(key, text, text, source);
    }

    void setSecret(String key, String value, String shown, String source) {
        settings.add(new Setting(key, value, shown, source, false));
    }

    /** Takes its entries in YAML. */
    void setList(String key, List<String> entries, String source) {
        settings.add(new Setting(key, entries.toString(), entries.toString(), source, true));
    }

    /** What both tools always do. */
    void setStandardTpcc() {
        set("workload.type", "tpcc", "as always there");
        set("workload.growth", "standard", "as always there");
    }

    /** Takes over a whole number, if the file has it. */
    void copy(String theirs, String ours) {
        keys.whole(theirs, 1).ifPresent(value -> set(ours, value, theirs));
    }

    void applyTo(ConfigTree tree) {
        for (Setting setting : settings) {
            if (setting.isYaml) {
                tree.addAssignment(setting.key + "=" + setting.value);
            } else {
                tree.set(setting.key, setting.value);
            }
        }
    }
}
