package io.pgsoak.model;

import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The server's settings.
 *
 * @param shown as {@code SHOW} prints them, with secrets masked
 */
public record ServerSettings(Map<String, String> shown, SettingAccess access) implements Fact {
    public static final ServerSettings UNKNOWN = new ServerSettings(Map.of());

    private static final Pattern QUANTITY =
            Pattern.compile("(-?(?:[0-9]+(?:\\.[0-9]*)?|\\.[0-9]+)(?:e[+-]?[0-9]+)?) *([a-zA-Z]*)");
    private static final Map<String, Double> UNITS = Map.ofEntries(
            Map.entry("", 1.0),
            Map.entry("B", 1.0),
            Map.entry("kB", 0x1p10),
            Map.entry("MB", 0x1p20),
            Map.entry("GB", 0x1p30),
            Map.entry("TB", 0x1p40),
            Map.entry("us", 1e-6),
            Map.entry("ms", 1e-3),
            Map.entry("s", 1.0),
            Map.entry("min", 60.0),
            Map.entry("h", 3600.0),
            Map.entry("d", 86_400.0));

    /** Those among the ones that advice names which are read only when the server starts. */
    private static final Set<String> AT_START = Set.of(
            "shared_buffers",
            "wal_buffers",
            "subtransaction_buffers",
            "multixact_member_buffers",
            "multixact_offset_buffers",
            "max_locks_per_transaction",
            "autovacuum_freeze_max_age",
            "autovacuum_multixact_freeze_max_age",
            "autovacuum_worker_slots");

    public ServerSettings(Map<String, String> shown) {
        this(shown, SettingAccess.SUPERUSER);
    }

    public ServerSettings {
        shown = Map.copyOf(shown);
    }

    /** The major version; 0 if it is not known. */
    public int major() {
        return (int) number("server_version_num", 0) / 10_000;
    }

    public String text(String name) {
        return shown.getOrDefault(name, "");
    }

    /** A number, a size in bytes or a time in seconds. */
    public double number(String name, double otherwise) {
        double value = quantity(text(name));
        return Double.isNaN(value) ? otherwise : value;
    }

    /** The same from its text; NaN if that is none of them. */
    public static double quantity(String text) {
        Matcher quantity = QUANTITY.matcher(text);
        Double unit = quantity.matches() ? UNITS.get(quantity.group(2)) : null;
        return unit == null ? Double.NaN : Double.parseDouble(quantity.group(1)) * unit;
    }

    /** PostgreSQL takes any beginning of false or no, in either case. */
    public static boolean isOff(String value) {
        return value.matches("(?i)off?|0|no?|f|fa|fal|fals|false");
    }

    /** Whether a new value takes effect only at a restart. From version 18, workers can be added up to their slots. */
    public boolean needsRestart(String name, String value) {
        return name.equals("autovacuum_max_workers")
                ? quantity(value) > number("autovacuum_worker_slots", 0)
                : AT_START.contains(name);
    }

    /** A setting's name for a piece of advice, with its present value if that is known, and what stands in the way of a change. */
    public String now(String name) {
        return text(name).isEmpty()
                ? name
                : name + " (now " + text(name)
                        + access.override(name).map(where -> ", set " + where).orElse("")
                        + (AT_START.contains(name) ? "; a change takes a restart)" : ")");
    }
}
