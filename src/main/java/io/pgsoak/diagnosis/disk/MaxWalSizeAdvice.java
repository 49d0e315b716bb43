package io.pgsoak.diagnosis.disk;

import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.SettingAdvice;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import java.util.function.ToDoubleFunction;

/** The {@code max_wal_size} at which the clock would set off the checkpoints, as far as the disk has room for it. */
final class MaxWalSizeAdvice {
    private static final double GIGABYTE = 0x1p30;

    private MaxWalSizeAdvice() {}

    /**
     * Advice from the WAL of the run since a second of its trend.
     *
     * @param spread how many checkpoints' worth of WAL the server keeps
     */
    static String advise(DetectorContext context, double from, double timeout, double spread) {
        ToDoubleFunction<Metric> pace = counter ->
                context.trend().curve(counter.of()).mean(from, context.trend().seconds());
        double present = context.level(Metric.MAX_WAL_SIZE_BYTES.of()).orElse(0);
        long advised = new WalPace(
                        pace.applyAsDouble(Metric.WAL_BYTES),
                        pace.applyAsDouble(Metric.WAL_RECORDS),
                        pace.applyAsDouble(Metric.WAL_FULL_PAGE_IMAGES),
                        context.level(Metric.DATABASE_SIZE_BYTES.of()).orElse(Double.POSITIVE_INFINITY))
                .maxWalGigabytes(timeout, spread, 2 * present);
        double free = free(context);
        long fits = (long) Math.floor(Math.min(Long.MAX_VALUE, (present + free / 2) / GIGABYTE));
        if (advised <= fits) {
            return "Raise max_wal_size to " + advised + "GB. " + raise(context, advised);
        }
        String whole = "It would take max_wal_size = " + advised + "GB, but only " + Format.bytes(free) + " is free.";
        return whole
                + ((double) fits * GIGABYTE > present
                        ? " Raise it to " + fits + "GB, which makes them rarer. " + raise(context, fits)
                        : " Give the WAL a larger disk.");
    }

    private static String raise(DetectorContext context, long gigabytes) {
        return SettingAdvice.of(context.settings(), "max_wal_size", gigabytes + "GB");
    }

    /** Infinite if it is not known. */
    private static double free(DetectorContext context) {
        Long capacity = context.config().target().diskCapacity();
        double taken = DiskGuard.taken(context.recent());
        double measured = context.level(Metric.DISK_FREE_BYTES.of("wal"))
                .orElse(context.level(Metric.DISK_FREE_BYTES.of("data")).orElse(Double.POSITIVE_INFINITY));
        return capacity == null ? measured : Math.min(measured, Math.max(0, capacity.doubleValue() - taken));
    }
}
