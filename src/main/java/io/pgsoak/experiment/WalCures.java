package io.pgsoak.experiment;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.diagnosis.disk.WalPace;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.SettingChange;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.Summary;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the least change of the settings of checkpoints and WAL. None of them gives up durability. */
final class WalCures {
    private static final double STOCK_COMPLETION = 0.9;

    /** A trial in which fewer checkpoints come would hide their stalls, and not cure them. */
    private static final int CHECKPOINTS_IN_A_TRIAL = 3;

    private static final double MEGABYTE = 0x1p20;
    private static final double MIN_WAL_MEGABYTES = 80;

    private final Summary run;
    private final ServerSettings settings;
    private final List<SettingChange> changes = new ArrayList<>();

    private WalCures(Summary run, ServerSettings settings) {
        this.run = run;
        this.settings = settings;
    }

    static List<SettingChange> propose(Summary run, List<AlertView> problems, ServerSettings settings) {
        WalCures cures = new WalCures(run, settings);
        if (problems.stream().anyMatch(problem -> problem.name() == AlertName.CHECKPOINTS_FORCED)) {
            cures.fitWal(cures.timeout(), 2 * cures.maxWal());
        } else if (problems.stream().anyMatch(problem -> problem.cause() == Cause.MAX_WAL_SIZE)) {
            cures.shrinkWal();
        } else if (problems.stream().anyMatch(problem -> problem.cause() == Cause.CHECKPOINT)) {
            cures.calmCheckpoints();
        }
        return List.copyOf(cures.changes);
    }

    private void fitWal(double timeout, double leastBytes) {
        Summary.Wal wal = run.wal();
        WalPace pace =
                new WalPace(perSecond(wal.bytes()), perSecond(wal.records()), perSecond(wal.fullPageImages()), (double)
                        requireNonNullElse(run.space().endBytes(), Long.MAX_VALUE));
        long gigabytes = pace.maxWalGigabytes(timeout, 1 + completion(), leastBytes);
        if ((double) (gigabytes << 30) > maxWal()) {
            set(
                    "max_wal_size",
                    gigabytes + "GB",
                    "At " + Format.bytes(pace.bytes()) + " of WAL a second, the present size does not last for the "
                            + Format.seconds(timeout) + " between two checkpoints.");
        }
    }

    private void shrinkWal() {
        double half = maxWal() / MEGABYTE / 2;
        if (half >= MIN_WAL_MEGABYTES) {
            set("max_wal_size", Math.round(half) + "MB", "The WAL may take more room than the disk has.");
        }
    }

    /** One step at a time, the cheapest first. */
    private void calmCheckpoints() {
        double rarer = Math.floor(Math.min(CHECKPOINTS_IN_A_TRIAL * timeout(), run.seconds() / CHECKPOINTS_IN_A_TRIAL));
        if (completion() < STOCK_COMPLETION) {
            set("checkpoint_completion_target", Double.toString(STOCK_COMPLETION), "Checkpoints write in a burst.");
        } else if (settings.number("checkpoint_flush_after", 1) == 0) {
            set("checkpoint_flush_after", "256kB", "Checkpoints leave all their writes to the sync at their end.");
        } else if (rarer >= 1.5 * timeout()) {
            set(
                    "checkpoint_timeout",
                    Math.round(rarer) + "s",
                    "The load slows down at each checkpoint. Recovery from a crash takes longer with fewer.");
            fitWal(rarer, 0);
        }
    }

    private void set(String name, String value, String reason) {
        changes.add(SettingChange.ofServer(settings, name, value, reason));
    }

    private double perSecond(@Nullable Long total) {
        return total == null ? 0 : total.doubleValue() / run.seconds();
    }

    private double timeout() {
        return settings.number("checkpoint_timeout", 300);
    }

    private double completion() {
        return settings.number("checkpoint_completion_target", STOCK_COMPLETION);
    }

    private double maxWal() {
        return settings.number("max_wal_size", 0);
    }
}
