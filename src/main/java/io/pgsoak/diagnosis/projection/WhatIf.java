package io.pgsoak.diagnosis.projection;

import com.google.common.base.Ascii;
import com.google.common.primitives.Doubles;
import io.pgsoak.config.CapturedRate;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.config.Sizes;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.RelationNames;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Spelling;
import io.pgsoak.model.WatchedTables;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a projection is to take as other than it was in the run. */
public final class WhatIf {
    private static final int MAX_CHANGES = 1000;
    private static final int MAX_LENGTH = 1000;
    private static final double MAX_MULTIPLE = 1e6;
    private static final String OF_PRIVATE_SERVER = "target.managed.settings.";
    private static final String RATE = "workload.rate";
    private static final String DISK = "target.diskCapacity";
    private static final String MEMORY = "target.managed.memory";

    private record Option(String table, boolean ofToast, String name, String value) {}

    /** Infinite for a disk without a limit. */
    @Nullable
    Double diskBytes;

    @Nullable
    Double memoryBytes;

    final List<String> changes = new ArrayList<>();

    private final Map<String, String> settings = new HashMap<>();
    private final List<Option> options = new ArrayList<>();
    private boolean rebuilds;
    private double multiple = 1;
    private @Nullable Double tps;

    /** Takes transactions a second, or a multiple of the run's such as {@code 2x}. */
    public WhatIf rate(String text) {
        BigDecimal times = CapturedRate.multiple(text).orElse(null);
        Double given = times == null ? Doubles.tryParse(text.strip()) : Double.valueOf(times.doubleValue());
        double most = times == null ? LoadConfig.MAX_RATE : MAX_MULTIPLE;
        if (given == null || !(given >= LoadConfig.MIN_RATE && given <= most)) {
            throw SoakException.badInput(
                    Format.quote(text) + " is not a rate.",
                    "Give a multiple of the run's, from 0.001x to " + Format.number(MAX_MULTIPLE)
                            + "x, or transactions a second, from 0.001 to " + Format.number(LoadConfig.MAX_RATE) + ".");
        }
        multiple = times == null ? 1 : given;
        tps = times == null ? given : null;
        return this;
    }

    /** Takes {@code SETTING=VALUE}, {@code TABLE:OPTION=VALUE}, or one of the keys that a projection depends on. */
    public WhatIf set(String assignment) {
        int equals = assignment.lastIndexOf('=');
        if (equals < 1 || assignment.length() > MAX_LENGTH || changes.size() >= MAX_CHANGES) {
            throw SoakException.badInput(
                    "Cannot take --set " + Format.quote(Secrets.mask(assignment)) + ".",
                    "Write SETTING=VALUE or TABLE:OPTION=VALUE, of up to " + MAX_LENGTH + " characters, up to "
                            + MAX_CHANGES + " times.");
        }
        String key = assignment.substring(0, equals).strip();
        String value = assignment.substring(equals + 1).strip().replaceFirst("^'(.*)'$", "$1");
        int colon = key.lastIndexOf(':');
        if (key.equals(RATE)) {
            return rate(value);
        } else if (key.equals(DISK)) {
            diskBytes = value.equals("unlimited") ? Double.POSITIVE_INFINITY : size(key, value);
        } else if (key.equals(MEMORY)) {
            memoryBytes = size(key, value);
        } else if (colon > 0) {
            String option = Ascii.toLowerCase(key.substring(colon + 1).strip());
            boolean ofToast = option.startsWith(WatchedTables.TOAST_OPTION);
            String name = ofToast ? option.substring(WatchedTables.TOAST_OPTION.length()) : option;
            check(name, value, VacuumSetting.Of.SERVER);
            options.add(new Option(key.substring(0, colon).strip(), ofToast, name, value));
        } else {
            key = Ascii.toLowerCase(
                    key.startsWith(OF_PRIVATE_SERVER) ? key.substring(OF_PRIVATE_SERVER.length()) : key);
            check(key, value, VacuumSetting.Of.TABLE);
            settings.put(key, value);
        }
        changes.add(key + "=" + value);
        return this;
    }

    /** Takes a setting or a table's option as another value. It passes over those that the model does not go by. */
    public WhatIf take(String setting, @Nullable String table, String value) {
        boolean known = Labelled.find(VacuumSetting.class, setting.replace(WatchedTables.TOAST_OPTION, ""))
                .isPresent();
        return known ? set((table == null ? "" : table + ":") + setting + "=" + value) : this;
    }

    /** Takes an index whose room vacuum does not give back to be rebuilt from time to time. */
    public WhatIf rebuilding() {
        rebuilds = true;
        return this;
    }

    boolean isEmpty() {
        return changes.isEmpty() && multiple == 1 && tps == null;
    }

    /** Takes the model of the run, and its transactions a second. */
    ServerModel applyTo(ServerModel run, double measuredTps) {
        if (tps != null && measuredTps <= 0) {
            throw SoakException.badInput(
                    "The run did no transactions of late, so nothing says what one writes.",
                    "Project a run that had load.");
        }
        if (settings.containsKey(VacuumSetting.AUTOVACUUM_VACUUM_MAX_THRESHOLD.label())
                && run.settings().major() < 18) {
            throw SoakException.badInput(
                    "This run's PostgreSQL has no autovacuum_vacuum_max_threshold, which came with version 18.",
                    "Lower a table's autovacuum_vacuum_scale_factor instead.");
        }
        Map<String, String> shown = new HashMap<>(run.settings().shown());
        shown.putAll(settings);
        if (settings.containsKey(VacuumSetting.AUTOVACUUM_MAX_WORKERS.label())) {
            shown.remove("autovacuum_worker_slots");
        }
        List<TableModel> tables = new ArrayList<>(run.tables());
        if (rebuilds) {
            tables.replaceAll(TableModel::rebuilt);
        }
        options.forEach(option -> apply(option, tables));
        return run.with(new ServerSettings(shown), tps == null ? multiple : tps / measuredTps, tables);
    }

    private static void apply(Option option, List<TableModel> tables) {
        TableModel table = find(option.table, tables);
        for (int i = 0; i < tables.size(); i++) {
            TableModel one = tables.get(i);
            boolean isToast = one.name().equals(RelationNames.toastOf(table.name()));
            // A TOAST table that has no options of its own goes by all of its table's.
            boolean follows = isToast && one.options().equals(table.options());
            if (option.ofToast ? isToast : one.name().equals(table.name()) || follows) {
                Map<String, String> changed = new HashMap<>(option.ofToast && follows ? Map.of() : one.options());
                changed.put(option.name, option.value);
                tables.set(i, one.with(changed));
            }
        }
    }

    /** By its name with its schema, or without if that is enough. */
    private static TableModel find(String name, List<TableModel> tables) {
        List<TableModel> named = tables.stream()
                .filter(table -> table.copies() == 1 && !RelationNames.isToast(table.name()))
                .toList();
        List<TableModel> found = named.stream()
                .filter(table -> table.name().equals(name) || table.name().endsWith("." + name))
                .toList();
        if (found.size() == 1) {
            return found.get(0);
        }
        List<String> names =
                (found.isEmpty() ? named : found).stream().map(TableModel::name).toList();
        throw SoakException.badInput(
                found.isEmpty()
                        ? "The run has no series of a table " + Format.quote(name) + "."
                        : Format.quote(name) + " may be " + Format.list(names) + ".",
                names.isEmpty() || !found.isEmpty()
                        ? "Name a table as 'pgsoak project' lists it."
                        : "Did you mean " + Spelling.nearest(name, names) + "?");
    }

    private static void check(String name, String value, VacuumSetting.Of not) {
        VacuumSetting setting = Labelled.find(VacuumSetting.class, name).orElse(null);
        if (setting == null || setting.of == not) {
            List<String> known = Stream.concat(
                            Stream.of(VacuumSetting.values())
                                    .filter(one -> one.of != not)
                                    .map(Labelled::label),
                            not == VacuumSetting.Of.TABLE ? Stream.of(RATE, DISK, MEMORY) : Stream.empty())
                    .toList();
            throw SoakException.badInput(
                    "A projection does not depend on " + (not == VacuumSetting.Of.TABLE ? "a setting " : "an option ")
                            + Format.quote(Secrets.mask(name)) + ".",
                    setting == null
                            ? "The nearest that it knows is " + Spelling.nearest(name, known)
                                    + ". For any other, run the load with it."
                            : not == VacuumSetting.Of.TABLE
                                    ? "That is a table's option: write TABLE:" + name + "=VALUE."
                                    : "That is the server's setting: leave out the table.");
        }
        if (setting.parse(value).isEmpty()) {
            throw SoakException.badInput(
                    "PostgreSQL does not take " + Format.quote(value) + " for " + name + ".",
                    "Give " + setting.allowed() + ".");
        }
    }

    private static double size(String key, String value) {
        double bytes = Sizes.parse(value);
        if (!(bytes > 0 && bytes <= 0x1p55)) {
            throw SoakException.badInput(
                    Format.quote(value) + " is not a size for " + key + ".", "Give one with its unit, such as 500GB.");
        }
        return bytes;
    }
}
