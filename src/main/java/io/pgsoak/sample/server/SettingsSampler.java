package io.pgsoak.sample.server;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Puts each setting that changes during the run on the timeline, whether in the files or for the database or a role.
 */
final class SettingsSampler extends Sampler {
    private final Map<String, String> known = new HashMap<>();
    private ServerSettings settings = ServerSettings.UNKNOWN;
    private @Nullable Map<String, String> overrides;

    /** When each of the samplers' backends had last read the configuration files. */
    private final Map<Long, String> loadedAt = new HashMap<>();

    SettingsSampler() {
        super("settings");
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        QueryRow loaded = connection.row("settings_loaded");
        compareOverrides(loaded.texts("overrides"), readings);

        // Listing the settings costs a hundred times more than asking whether they were read again.
        long backend = connection.facts().whole("pid");
        loadedAt.keySet().retainAll(connection.overhead().backends());
        if (!loaded.text("at").equals(loadedAt.get(backend))) {
            for (QueryRow row : connection.settings()) {
                String value = row.text("value");
                announce(
                        row.text("name"),
                        requireNonNullElse(known.put(row.text("name"), value), value),
                        value,
                        readings);
            }
            loadedAt.put(backend, loaded.text("at"));
            settings = TargetSettings.withAccess(known, connection);
        }
        readings.fact(settings);
    }

    private void compareOverrides(List<String> entries, Readings readings) {
        Map<String, String> now = new TreeMap<>();
        entries.forEach(
                entry -> now.put(entry.substring(0, entry.indexOf('=')), entry.substring(entry.indexOf('=') + 1)));
        Map<String, String> before = requireNonNullElse(overrides, now);
        overrides = now;
        Sets.union(before.keySet(), now.keySet())
                .forEach(name -> announce(name, before.getOrDefault(name, ""), now.getOrDefault(name, ""), readings));
    }

    private static void announce(String subject, String before, String after, Readings readings) {
        if (!before.equals(after)) {
            String name = subject.replaceFirst("(?s) .*", "");
            // An application's own settings are a common place for its keys.
            UnaryOperator<String> shown = value -> Format.quote(
                    name.contains(".") && !name.equals(subject) ? Secrets.MASK : Secrets.maskSetting(name, value));
            readings.event(
                    Event.Kind.SETTING_CHANGED,
                    subject,
                    subject + " changed from " + shown.apply(before) + " to " + shown.apply(after) + ".");
        }
    }
}
