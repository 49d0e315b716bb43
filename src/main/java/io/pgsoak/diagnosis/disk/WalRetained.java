package io.pgsoak.diagnosis.disk;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.history.RecentSeries;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.ReplicationSlots;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** WAL piles up for a slot that is not read, or for an archiver that does not get it away. */
public final class WalRetained extends Detector {
    private static final String ARCHIVER = "archiver";
    /** A consumer may confirm in batches, this far apart. */
    private static final Duration MIN_NO_PROGRESS = Duration.ofSeconds(30);
    /** What a logical slot keeps comes down only every 15 to 30 s, however well it keeps up. */
    private static final Duration MIN_THIRD = Duration.ofSeconds(45);

    private static final int MANY_FILES = 4;

    public WalRetained() {
        super(AlertName.WAL_RETAINED);
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        ReplicationSlots slots = context.fact(ReplicationSlots.class).orElse(null);
        if (slots == null || !context.covers(span(context))) {
            return List.of();
        }
        List<Finding> findings = new ArrayList<>(context.allClear(name()));
        findings.removeIf(finding -> finding.subject().equals(ARCHIVER)
                || slots.slots().stream().anyMatch(slot -> slot.name().equals(finding.subject())));
        slots.slots().forEach(slot -> evaluate(context, slot).ifPresent(findings::add));
        evaluateArchiver(context).ifPresent(findings::add);
        return findings;
    }

    private static Optional<Finding> evaluate(DetectorContext context, ReplicationSlots.Slot slot) {
        RecentSeries retained = context.series(Metric.SLOT_RETAINED_BYTES.of(slot.name()));
        RecentSeries unconfirmed = context.series(Metric.SLOT_UNCONFIRMED_BYTES.of(slot.name()));
        double bytes = retained.last().orElse(0);
        double many = (double) context.thresholds().retainedWalBytes();
        Duration span = span(context);
        double[] behind = unconfirmed.between(context.ago(span), context.now());
        if (bytes < many || behind.length == 0 || Stats.hasFallen(behind, 1)) {
            boolean losing = bytes >= many && isRising(context, retained);
            return Optional.of(
                    losing
                            ? slotFault(context, slot, bytes, "Its consumer confirms less than is written.")
                            : Finding.clear(slot.name()));
        }
        double written =
                context.series(Metric.WAL_BYTES.of()).sum(context.ago(span).plus(context.interval()), context.now());
        double rise = behind[behind.length - 1] - behind[0];
        if (behind[behind.length - 1] >= many
                && rise > 0
                && rise >= 0.8 * written
                && hasPointsBefore(context, unconfirmed, span)) {
            return Optional.of(slotFault(
                    context,
                    slot,
                    bytes,
                    "Its consumer has hardly confirmed any in the last " + Format.duration(span) + "."));
        }
        return isRising(context, retained)
                ? Optional.of(slotFault(context, slot, bytes, "Its consumer confirms less than is written."))
                : Optional.empty();
    }

    private static Finding slotFault(DetectorContext context, ReplicationSlots.Slot slot, double bytes, String how) {
        ServerSettings settings = context.settings();
        boolean capped = settings.number("max_slot_wal_keep_size", -1) >= 0;
        String limit = capped
                ? "At " + settings.now("max_slot_wal_keep_size")
                        + " the slot is lost, and its consumer must start afresh."
                : "Set " + settings.now("max_slot_wal_keep_size") + " so that no slot can fill the disk.";
        String symptom = "The " + (slot.active() ? "active" : "inactive") + " slot keeps " + Format.bytes(bytes)
                + " of WAL" + pace(context);
        double[] undecoded = context.series(Metric.SLOT_UNDECODED_BYTES.of(slot.name()))
                .between(context.ago(span(context)), context.now());
        if (undecoded.length > 0 && Stats.median(undecoded) >= bytes / 4) {
            return new Explanation(
                            Cause.LOGICAL_DECODING,
                            Explanation.Blame.SERVER,
                            "Its sender has " + Format.bytes(undecoded[undecoded.length - 1])
                                    + " yet to decode, and is not waiting for the consumer.",
                            "One process decodes all WAL for a slot. Write less or in smaller transactions, or raise "
                                    + settings.now("logical_decoding_work_mem") + ". " + limit)
                    .of(slot.name(), Severity.PROBLEM, symptom);
        }
        return new Explanation(
                        Cause.REPLICATION_SLOT,
                        Explanation.Blame.SERVER,
                        how,
                        limit
                                + (slot.active()
                                        ? " Find out why its consumer is slow, or stop that and"
                                        : " Start its consumer, or")
                                + " drop it: SELECT pg_drop_replication_slot('" + slot.name() + "');")
                .of(slot.name(), Severity.PROBLEM, symptom);
    }

    private static Optional<Finding> evaluateArchiver(DetectorContext context) {
        RecentSeries failing = context.series(Metric.WAL_ARCHIVE_FAILING.of());
        RecentSeries waiting = context.series(Metric.WAL_ARCHIVE_WAITING_FILES.of());
        double[] failures = failing.between(context.ago(context.window()), context.now());
        double[] files = waiting.between(context.ago(span(context)), context.now());
        double archived = context.series(Metric.WAL_ARCHIVE_ATTEMPTS.of("archived"))
                .sum(context.ago(context.window()), context.now());
        double queue = waiting.last().orElse(Double.NaN);
        boolean fails = failures.length > 1 && Stats.min(failures) > 0 && queue != 0;
        // A command that hangs, or that is not found, is not counted as failed.
        boolean hangs = files.length > 1 && Stats.min(files) > 0 && queue > files[0] && archived == 0;
        if (!fails && !hangs && !(queue >= MANY_FILES && isRising(context, waiting))) {
            boolean well = failures.length == 0
                    || (failing.last().orElse(0) == 0 && (!(queue >= MANY_FILES) || Stats.hasFallen(files, 1)));
            return well ? Optional.of(Finding.clear(ARCHIVER)) : Optional.empty();
        }
        String how = fails
                ? "Every attempt to archive has failed for at least "
                        + Format.duration(Duration.between(
                                failing.holdsSince(value -> value > 0).orElseThrow(), context.now()))
                        + "."
                : hangs
                        ? "None has been archived in the last " + Format.duration(context.window()) + "."
                        : "Archiving is slower than WAL is written.";
        return Optional.of(new Explanation(
                        Cause.ARCHIVER_FAILING,
                        Explanation.Blame.SERVER,
                        how,
                        fails || hangs
                                ? "The server's log has the archiver's error. Repair "
                                        + (context.settings()
                                                        .text("archive_library")
                                                        .isEmpty()
                                                ? "archive_command"
                                                : "archive_library")
                                        + " or its destination, and reload. Never delete files from pg_wal."
                                : "Use a faster archive_command, or one that sends files in parallel.")
                .of(
                        ARCHIVER,
                        Severity.PROBLEM,
                        (Double.isNaN(queue) ? "WAL waits" : Format.count(queue, "WAL file") + " wait")
                                + " to be archived" + pace(context)));
    }

    private static String pace(DetectorContext context) {
        double pace = context.series(Metric.WAL_BYTES.of()).mean(context.ago(span(context)), context.now());
        return ", and " + Format.bytes(pace * 3600) + " more is written each hour.";
    }

    private static Duration span(DetectorContext context) {
        return Collections.max(
                List.of(MIN_NO_PROGRESS, context.window(), context.interval().multipliedBy(3)));
    }

    private static boolean hasPointsBefore(DetectorContext context, RecentSeries series, Duration span) {
        return series.between(Instant.EPOCH, context.ago(span).plus(context.interval())).length > 0;
    }

    /** Whether the foot of each third of a long span lies above the top of the third before last. */
    private static boolean isRising(DetectorContext context, RecentSeries levels) {
        Duration third = Collections.max(List.of(MIN_THIRD, context.window()));
        double[] early = levels.between(context.ago(third.multipliedBy(3)), context.ago(third.multipliedBy(2)));
        double[] middle = levels.between(context.ago(third.multipliedBy(2)), context.ago(third));
        double[] late = levels.between(context.ago(third), context.now());
        return early.length > 1
                && middle.length > 1
                && late.length > 1
                && Stats.min(late) > Math.max(Stats.max(early), Stats.min(middle))
                && late[late.length - 1] > Stats.max(middle);
    }

    @Override
    protected Optional<Instant> began(DetectorContext context, String subject) {
        TrendSeries retained = context.trend().curve(Metric.SLOT_RETAINED_BYTES.of(subject));
        double fell = retained.lastFall(1);
        return retained.isEmpty()
                ? Optional.of(context.ago(span(context)))
                : context.trend().failingSince((from, to) -> to <= (Double.isNaN(fell) ? retained.from() : fell));
    }
}
