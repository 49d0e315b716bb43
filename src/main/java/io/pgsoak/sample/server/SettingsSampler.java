package io.pgsoak.sample.server;

import io.pgsoak.config.Secrets;
import io.pgsoak.model.Event;
import io.pgsoak.model.Words;
import io.pgsoak.sample.Probe;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Row;
import io.pgsoak.sample.Sampler;
import java.util.HashMap;
import java.util.Map;

/** Puts each setting that changes during the run on the timeline. */
public final class SettingsSampler implements Sampler {
    private final Map<String, String> known = new HashMap<>();
    /** When each of the samplers' backends had last read the configuration files. */
    private final Map<Long, String> loadedAt = new HashMap<>();

    @Override
    public String name() {
        return "settings";
    }

    @Override
    public void read(Probe probe, Readings readings) {
        // Listing the settings costs a hundred times more than asking whether they were read again.
        String loaded = probe.row("settings_loaded").text("at");
        long backend = probe.facts().whole("pid");
        loadedAt.keySet().retainAll(probe.footprint().backends());
        if (loaded.equals(loadedAt.get(backend))) {
            return;
        }
        for (Row row : probe.rows("settings")) {
            String name = row.text("name");
            String value = row.text("value");
            String before = known.put(name, value);
            if (before != null && !before.equals(value)) {
                readings.event(
                        Event.Kind.SETTING_CHANGED,
                        name,
                        name + " changed from " + Words.quote(Secrets.maskSetting(name, before)) + " to "
                                + Words.quote(Secrets.maskSetting(name, value)) + ".");
            }
        }
        loadedAt.put(backend, loaded);
    }
}
