package io.pgsoak.diagnosis.disk;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.history.RecentSeries;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Severity;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A logical slot's decoding keeps writing transactions to disk, since they do not fit in its memory. */
public final class DecodingSpills extends Detector {
    private static final double MIN_BYTES = 1 << 20;
    /** Of the WAL, in both halves of a window. One large transaction does not count. */
    private static final double MIN_SHARE = 0.2;

    public DecodingSpills() {
        super(AlertName.DECODING_SPILLS);
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        Map<String, Finding> findings = new TreeMap<>();
        context.allClear(name()).forEach(clear -> findings.put(clear.subject(), clear));
        Instant from = context.ago(context.window());
        Instant middle = context.ago(context.window().dividedBy(2));
        double least = Math.max(
                MIN_BYTES, MIN_SHARE * context.series(Metric.WAL_BYTES.of()).sum(from, context.now()) / 2);
        for (String slot : context.recent().subjects(Metric.SLOT_SPILL_BYTES)) {
            RecentSeries spilled = context.series(Metric.SLOT_SPILL_BYTES.of(slot));
            if (Math.min(spilled.sum(from, middle), spilled.sum(middle, context.now())) >= least) {
                findings.put(
                        slot,
                        new Explanation(
                                        Cause.LOGICAL_DECODING,
                                        Explanation.Blame.SERVER,
                                        "Nothing limits those files, which lie in pg_replslot.",
                                        "Write smaller transactions, raise "
                                                + context.settings().now("logical_decoding_work_mem")
                                                + ", or have the consumer ask for streaming.")
                                .of(
                                        slot,
                                        Severity.NOTICE,
                                        "The slot " + slot + " spilled "
                                                + Format.bytes(spilled.sum(from, context.now())) + " to disk in "
                                                + Format.duration(context.window()) + "."));
            }
        }
        return List.copyOf(findings.values());
    }
}
