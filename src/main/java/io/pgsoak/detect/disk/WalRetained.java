package io.pgsoak.detect.disk;

import io.pgsoak.analysis.Stats;
import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.history.Series;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Severity;
import io.pgsoak.model.fact.Settings;
import io.pgsoak.model.fact.Slots;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** WAL piles up for a slot that is not read, or for an archiver that does not get it away. */
public final class WalRetained implements Detector {
    private static final String ARCHIVER = "archiver";
    /** A consumer may confirm in batches, this far apart. */
    private static final Duration SHORTEST_STANDSTILL = Duration.ofSeconds(30);
    /** What a logical slot keeps comes down only every 15 to 30 s, however well it keeps up. */
    private static final Duration SHORTEST_THIRD = Duration.ofSeconds(45);

    private static final int MANY_FILES = 4;

    @Override
    public AlertName name() {
        return AlertName.WAL_RETAINED;
    }

    @Override
    public List<Finding> judge(Scene scene) {
        Slots slots = scene.fact(Slots.class).orElse(null);
        if (slots == null || !scene.covers(span(scene))) {
            return List.of();
        }
        List<Finding> findings = new ArrayList<>(scene.allClear(name()));
        findings.removeIf(finding -> finding.subject().equals(ARCHIVER)
                || slots.slots().stream().anyMatch(slot -> slot.name().equals(finding.subject())));
        slots.slots().forEach(slot -> judge(scene, slot).ifPresent(findings::add));
        judgeArchiver(scene).ifPresent(findings::add);
        return findings;
    }

    private static Optional<Finding> judge(Scene scene, Slots.Slot slot) {
        Series retained = scene.series(Metric.SLOT_RETAINED_BYTES.of(slot.name()));
        Series unconfirmed = scene.series(Metric.SLOT_UNCONFIRMED_BYTES.of(slot.name()));
        double bytes = retained.last().orElse(0);
        double many = (double) scene.thresholds().retainedWalBytes();
        Duration span = span(scene);
        double[] behind = unconfirmed.between(scene.ago(span), scene.now());
        if (bytes < many || behind.length == 0 || Stats.hasFallen(behind, 1)) {
            boolean losing = bytes >= many && isRising(scene, retained);
            return Optional.of(
                    losing
                            ? slotFault(scene, slot, bytes, "Its consumer confirms less than is written.")
                            : Finding.clear(slot.name()));
        }
        double written = scene.series(Metric.WAL_BYTES.of()).sum(scene.ago(span).plus(scene.interval()), scene.now());
        double rise = behind[behind.length - 1] - behind[0];
        if (behind[behind.length - 1] >= many
                && rise > 0
                && rise >= 0.8 * written
                && hasPointsBefore(scene, unconfirmed, span)) {
            return Optional.of(slotFault(
                    scene,
                    slot,
                    bytes,
                    "Its consumer has hardly confirmed any in the last " + Words.duration(span) + "."));
        }
        return isRising(scene, retained)
                ? Optional.of(slotFault(scene, slot, bytes, "Its consumer confirms less than is written."))
                : Optional.empty();
    }

    private static Finding slotFault(Scene scene, Slots.Slot slot, double bytes, String how) {
        Settings settings = scene.settings();
        boolean capped = settings.number("max_slot_wal_keep_size", -1) >= 0;
        String limit = capped
                ? "At " + settings.now("max_slot_wal_keep_size")
                        + " the slot is lost, and its consumer must start afresh."
                : "Set " + settings.now("max_slot_wal_keep_size") + " so that no slot can fill the disk.";
        return new Explanation(
                        Cause.REPLICATION_SLOT,
                        Explanation.Blame.SERVER,
                        how,
                        limit
                                + (slot.active()
                                        ? " Find out why its consumer is slow, or stop that and"
                                        : " Start its consumer, or")
                                + " drop it: SELECT pg_drop_replication_slot('" + slot.name() + "');")
                .of(
                        slot.name(),
                        Severity.PROBLEM,
                        "The " + (slot.active() ? "active" : "inactive") + " slot keeps " + Words.bytes(bytes)
                                + " of WAL" + pace(scene));
    }

    private static Optional<Finding> judgeArchiver(Scene scene) {
        Series failing = scene.series(Metric.WAL_ARCHIVE_FAILING.of());
        Series waiting = scene.series(Metric.WAL_ARCHIVE_WAITING_FILES.of());
        double[] failures = failing.between(scene.ago(scene.window()), scene.now());
        double[] files = waiting.between(scene.ago(span(scene)), scene.now());
        double archived =
                scene.series(Metric.WAL_ARCHIVE_ATTEMPTS.of("archived")).sum(scene.ago(scene.window()), scene.now());
        double queue = waiting.last().orElse(Double.NaN);
        boolean fails = failures.length > 1 && Stats.min(failures) > 0 && queue != 0;
        // A command that hangs, or that is not found, is not counted as failed.
        boolean hangs = files.length > 1 && Stats.min(files) > 0 && queue > files[0] && archived == 0;
        if (!fails && !hangs && !(queue >= MANY_FILES && isRising(scene, waiting))) {
            boolean well = failures.length == 0
                    || (failing.last().orElse(0) == 0 && (!(queue >= MANY_FILES) || Stats.hasFallen(files, 1)));
            return well ? Optional.of(Finding.clear(ARCHIVER)) : Optional.empty();
        }
        String how = fails
                ? "Every attempt to archive has failed for at least "
                        + Words.duration(Duration.between(
                                failing.holdsSince(value -> value > 0).orElseThrow(), scene.now()))
                        + "."
                : hangs
                        ? "None has been archived in the last " + Words.duration(scene.window()) + "."
                        : "Archiving is slower than WAL is written.";
        return Optional.of(new Explanation(
                        Cause.ARCHIVER_FAILING,
                        Explanation.Blame.SERVER,
                        how,
                        fails || hangs
                                ? "The server's log has the archiver's error. Repair "
                                        + (scene.settings()
                                                        .text("archive_library")
                                                        .isEmpty()
                                                ? "archive_command"
                                                : "archive_library")
                                        + " or its destination, and reload. Never delete files from pg_wal."
                                : "Use a faster archive_command, or one that sends files in parallel.")
                .of(
                        ARCHIVER,
                        Severity.PROBLEM,
                        (Double.isNaN(queue) ? "WAL waits" : Words.count(queue, "WAL file") + " wait")
                                + " to be archived" + pace(scene)));
    }

    private static String pace(Scene scene) {
        double pace = scene.series(Metric.WAL_BYTES.of()).mean(scene.ago(span(scene)), scene.now());
        return ", and " + Words.bytes(pace * 3600) + " more is written each hour.";
    }

    private static Duration span(Scene scene) {
        return Collections.max(
                List.of(SHORTEST_STANDSTILL, scene.window(), scene.interval().multipliedBy(3)));
    }

    private static boolean hasPointsBefore(Scene scene, Series series, Duration span) {
        return series.between(Instant.EPOCH, scene.ago(span).plus(scene.interval())).length > 0;
    }

    /** Whether the foot of each third of a long span lies above the top of the third before last. */
    private static boolean isRising(Scene scene, Series levels) {
        Duration third = Collections.max(List.of(SHORTEST_THIRD, scene.window()));
        double[] early = levels.between(scene.ago(third.multipliedBy(3)), scene.ago(third.multipliedBy(2)));
        double[] middle = levels.between(scene.ago(third.multipliedBy(2)), scene.ago(third));
        double[] late = levels.between(scene.ago(third), scene.now());
        return early.length > 1
                && middle.length > 1
                && late.length > 1
                && Stats.min(late) > Math.max(Stats.max(early), Stats.min(middle))
                && late[late.length - 1] > Stats.max(middle);
    }
}
