package io.pgsoak.experiment.drill;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A drill as {@code --list} shows it.
 *
 * @param expected null for a control
 * @param privateOnly whether it is refused on a user's server
 */
public record DrillListing(
        String name,
        String explanation,
        String load,
        @Nullable Expectation expected,
        boolean privateOnly) {
    public static List<DrillListing> all() {
        return Drills.all().stream()
                .map(drill -> new DrillListing(
                        drill.name(),
                        drill.explanation(),
                        drill.drillLoad().describe(),
                        drill.expected(),
                        DrillSelection.intrusion(drill).isPresent()))
                .toList();
    }

    public static DrillTable table() {
        DrillTable table = new DrillTable("lll", "Drill", "What happens", "Expected");
        all().forEach(drill -> table.row(
                "`" + drill.name + "`" + (drill.privateOnly ? "" : " +"),
                drill.explanation,
                drill.expected == null ? "No problem" : drill.expected.describe()));
        return table;
    }
}
