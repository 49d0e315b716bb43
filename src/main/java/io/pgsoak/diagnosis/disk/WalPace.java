package io.pgsoak.diagnosis.disk;

/** What is written to the WAL in each second, and the size of the database that it is for. */
public record WalPace(double bytes, double records, double fullPageImages, double databaseBytes) {
    private static final double GIGABYTE = 0x1p30;
    private static final double PAGE_BYTES = 8192;

    /** An ordinary record without a page image. It bounds the share of images, which may be compressed. */
    private static final double RECORD_BYTES = 128;

    private static final double MARGIN = 1.25;

    /**
     * The {@code max_wal_size} at which the clock would set off the checkpoints.
     *
     * @param spread how many checkpoints' worth of WAL the server keeps
     * @param leastBytes what it is to be in any case
     */
    public long maxWalGigabytes(double timeoutSeconds, double spread, double leastBytes) {
        double images = Math.min(PAGE_BYTES * fullPageImages, bytes - RECORD_BYTES * records);
        images = images > 0 ? images : 0;
        // The forced checkpoints cause most of the images. Between two checkpoints a page has only one.
        double needed = MARGIN
                * spread
                * ((bytes - images) * timeoutSeconds + Math.min(images * timeoutSeconds, databaseBytes));
        return (long) Math.ceil(Math.max(needed, leastBytes) / GIGABYTE);
    }
}
