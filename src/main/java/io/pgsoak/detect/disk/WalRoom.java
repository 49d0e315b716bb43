package io.pgsoak.detect.disk;

import io.pgsoak.detect.Scene;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import java.util.function.ToDoubleFunction;

/** The {@code max_wal_size} at which the clock would set off the checkpoints, as far as the disk has room for it. */
final class WalRoom {
    private static final double GIGABYTE = 0x1p30;
    private static final double PAGE_BYTES = 8192;

    /** An ordinary record without a page image. It bounds the share of images, which may be compressed. */
    private static final double RECORD_BYTES = 128;

    private static final double MARGIN = 1.25;

    private WalRoom() {}

    /**
     * Advice from the WAL of the run since a second of its course.
     *
     * @param spread how many checkpoints' worth of WAL the server keeps
     */
    static String advise(Scene scene, double from, double timeout, double spread) {
        ToDoubleFunction<Metric> pace = counter ->
                scene.course().curve(counter.of()).mean(from, scene.course().seconds());
        double all = pace.applyAsDouble(Metric.WAL_BYTES);
        double images = Math.min(
                PAGE_BYTES * pace.applyAsDouble(Metric.WAL_FULL_PAGE_IMAGES),
                all - RECORD_BYTES * pace.applyAsDouble(Metric.WAL_RECORDS));
        images = images > 0 ? images : 0;
        // The forced checkpoints cause most of the images. Between two checkpoints a page has only one.
        double pages = scene.level(Metric.DATABASE_SIZE_BYTES.of()).orElse(Double.POSITIVE_INFINITY);
        double needed = MARGIN * spread * ((all - images) * timeout + Math.min(images * timeout, pages));

        double present = scene.level(Metric.MAX_WAL_SIZE_BYTES.of()).orElse(0);
        long advised = (long) Math.ceil(Math.max(needed, 2 * present) / GIGABYTE);
        double free = free(scene);
        long fits = (long) Math.floor(Math.min(Long.MAX_VALUE, (present + free / 2) / GIGABYTE));
        if (advised <= fits) {
            return "Raise max_wal_size to " + advised + "GB, and reload.";
        }
        String whole = "It would take max_wal_size = " + advised + "GB, but only " + Words.bytes(free) + " is free.";
        return whole
                + ((double) fits * GIGABYTE > present
                        ? " Raise it to " + fits + "GB, which makes them rarer, and reload."
                        : " Give the WAL a larger disk.");
    }

    /** Infinite if it is not known. */
    private static double free(Scene scene) {
        Long capacity = scene.config().target().diskCapacity();
        double taken = DiskGuard.taken(scene.recent());
        double measured = scene.level(Metric.DISK_FREE_BYTES.of("wal"))
                .orElse(scene.level(Metric.DISK_FREE_BYTES.of("data")).orElse(Double.POSITIVE_INFINITY));
        return capacity == null ? measured : Math.min(measured, Math.max(0, capacity.doubleValue() - taken));
    }
}
