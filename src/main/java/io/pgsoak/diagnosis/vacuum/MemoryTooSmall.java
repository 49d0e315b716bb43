package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.SettingAdvice;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.ServerSettings;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** Vacuum's memory fills up with dead rows, and each time it does, every index is read once more. */
final class MemoryTooSmall {
    private static final double MEGABYTE = 0x1p20;
    private static final double MIN_ADVISED_MEGABYTES = 64;
    /** Before version 17, vacuum uses no more than this, whatever is set. */
    private static final double MAX_USED_MEGABYTES = 1024;

    private MemoryTooSmall() {}

    static Optional<Explanation> explain(VacuumBacklog backlog) {
        double passes = passes(backlog);
        if (passes < 2) {
            return Optional.empty();
        }
        String seen = "One vacuum needed at least " + Format.number(passes) + " passes over the indexes";
        return CorrectedSetting.explain(
                        backlog, Cause.MEMORY_TOO_SMALL, name -> name.endsWith("_work_mem"), false, seen + ".")
                .or(() -> Optional.of(ofPresentValue(backlog, passes, seen)));
    }

    private static Explanation ofPresentValue(VacuumBacklog backlog, double passes, String seen) {
        ServerSettings settings = backlog.settings();
        String setting =
                settings.number("autovacuum_work_mem", -1) < 0 ? "maintenance_work_mem" : "autovacuum_work_mem";
        double megabytes = settings.number(setting, 0) / MEGABYTE;
        boolean capped = settings.major() < 17;
        double advised = Math.max(MIN_ADVISED_MEGABYTES, Math.ceil(2 * passes * megabytes));
        return new Explanation(
                Cause.MEMORY_TOO_SMALL,
                Explanation.Blame.SERVER,
                seen + ", with " + setting + " = " + settings.text(setting) + ".",
                capped && megabytes >= MAX_USED_MEGABYTES
                        ? "This version uses no more than 1GB. Lower the table's autovacuum_vacuum_scale_factor, or partition it."
                        : "Give each worker more memory. "
                                + SettingAdvice.of(
                                        settings,
                                        "autovacuum_work_mem",
                                        Math.round(capped ? Math.min(MAX_USED_MEGABYTES, advised) : advised) + "MB"));
    }

    private static double passes(VacuumBacklog backlog) {
        DetectorContext context = backlog.context();
        // What was seen before the setting changed says nothing of its present value.
        Instant from = context.recent().events(Event.Kind.SETTING_CHANGED, backlog.from()).stream()
                .filter(event -> event.subject().endsWith("_work_mem"))
                .map(Event::at)
                .findFirst()
                .orElse(backlog.from());
        return DoubleStream.concat(
                        Arrays.stream(context.series(Metric.VACUUM_INDEX_PASSES.of(backlog.table()))
                                .between(from, context.now())),
                        backlog.events(Event.Kind.AUTOVACUUM).stream()
                                .filter(event -> !event.end().isBefore(from))
                                .mapToDouble(event -> event.figures().getOrDefault("indexScans", 0.0)))
                .max()
                .orElse(0);
    }
}
