package io.pgsoak.load.workload;

import io.pgsoak.model.LoadStep;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a mix does in one step of a run.
 *
 * @param longest null for an untimed step, which takes as long as it takes
 * @param pace that of the mix's companions; null if they rest
 */
public record Stage(
        String name, String description, @Nullable Duration longest, LoadStep.@Nullable Pace pace) {
    public boolean isUntimed() {
        return longest == null;
    }
}
