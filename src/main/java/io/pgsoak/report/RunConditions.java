package io.pgsoak.report;

import io.pgsoak.config.Config;
import io.pgsoak.model.Aged;
import io.pgsoak.model.MemoryLimit;
import io.pgsoak.model.Run;
import org.jspecify.annotations.Nullable;

/** What a run's set-up says of its label, the age of its data and the memory of its server. Each is null if the run had none. */
final class RunConditions {
    private RunConditions() {}

    static @Nullable String label(Run run) {
        return Json.read(run.setup().configuration()).path(Config.LABEL).textValue();
    }

    static @Nullable Aged aged(Run run) {
        return SummaryCodec.part(run.setup().manifest(), "/pgsoak/aged", Aged.class);
    }

    static @Nullable MemoryLimit memory(Run run) {
        return SummaryCodec.part(run.setup().manifest(), "/pgsoak/memory", MemoryLimit.class);
    }
}
