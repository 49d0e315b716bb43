package io.pgsoak.diagnosis.projection;

import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.SettingAccess;
import java.util.HashMap;
import java.util.Map;

/**
 * What changes are chosen for.
 *
 * @param intervals the values that the server has outside of a short trial, by setting
 * @param flatOut whether the load goes as fast as it can
 * @param seconds for how long the changes must do
 */
public record TuningConditions(Map<String, String> intervals, SettingAccess access, boolean flatOut, double seconds) {
    /** The server as it is outside of a trial. No budget could keep up with an index that grows for ever, and minutes cannot show that one does. */
    public WhatIf whatIf() {
        WhatIf whatIf = new WhatIf().rebuilding();
        intervals.forEach((name, value) -> whatIf.take(name, null, value));
        return whatIf;
    }

    /** Takes those of a trial. */
    public ServerSettings settings(ServerSettings ofTrial) {
        Map<String, String> shown = new HashMap<>(ofTrial.shown());
        shown.putAll(intervals);
        return new ServerSettings(shown, access);
    }
}
