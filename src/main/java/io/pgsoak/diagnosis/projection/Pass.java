package io.pgsoak.diagnosis.projection;

import static io.pgsoak.diagnosis.projection.VacuumSetting.*;

import io.pgsoak.diagnosis.stats.CompactSizeEstimator;

/** The pages that one vacuum or analyze uses, and those of them that it is the first to dirty. */
record Pass(double heapPages, double accesses, double dirtied) {
    static final double PAGE_BYTES = CompactSizeEstimator.PAGE_BYTES;

    /** The catalog and the maps. */
    private static final double FIXED_ACCESSES = 30;
    /** From version 14, the indexes are left alone while fewer of the heap's pages than this have dead rows. */
    private static final double INDEX_BYPASS_SHARE = 0.02;

    private static final double ANALYZED_PAGES_PER_TARGET = 300;
    /** However far a page takes it over its limit, vacuum sleeps for no more than so many delays. */
    private static final double MAX_DELAYS = 4;

    /**
     * What a vacuum finds in one table.
     *
     * @param rows live and dead
     * @param removable the dead rows that it may remove
     * @param changed rows that were updated or deleted since the last vacuum, or that it had to leave
     * @param seconds over which these were written
     * @param unfrozenPages those that it reads besides, to freeze them
     */
    record Table(
            double pages,
            double indexPages,
            double rows,
            double removable,
            double changed,
            double inserted,
            double seconds,
            double unfrozenPages) {
        /** The pages that have lost their all-visible bit. */
        double written(double scatter) {
            return Math.min(pages, appended() + touched(pages, changed * scatter));
        }

        double appended() {
            return inserted * pages / Math.max(1, rows);
        }
    }

    /** Where it runs: how often pages are cleaned by a checkpoint, and the share that is not in shared buffers. */
    record Cache(double checkpointSeconds, double missShare) {
        /** Of a table's written pages. One that the load has written since the last checkpoint is dirty, and costs nothing more. */
        double cleanShare(Table table, double scatter) {
            double written = table.written(scatter);
            // The mean of what has been written since, over all times that may have passed since a checkpoint came by.
            double share = Math.min(1, checkpointSeconds / Math.max(1, table.seconds));
            double writes = Math.max(1e-9, share * table.changed * scatter);
            double lately = share * table.appended() / 2 + table.pages * (1 - touched(table.pages, writes) / writes);
            double within = Math.min(1, Math.max(1, table.seconds) / checkpointSeconds);
            double dirty = within * Math.min(written, lately) + (1 - within) * written;
            return 1 - (1 - missShare) * dirty / Math.max(1e-9, written);
        }
    }

    static Pass vacuum(Table table, VacuumSettings settings, PassCalibration calibration, Cache cache) {
        double written = table.written(calibration.scatter());
        double scanned = Math.max(written, table.unfrozenPages);
        double withDead = touched(table.pages, table.removable * calibration.scatter());
        boolean bypass = settings.major != 13 && withDead < INDEX_BYPASS_SHARE * table.pages;
        double indexPasses = bypass ? 0 : Math.ceil(table.removable / settings.deadRowsInMemory());
        double again = indexPasses > 0 && table.indexPages > 0 ? withDead : 0;
        double indexWritten = indexPasses > 0 ? touched(table.indexPages, table.removable * calibration.scatter()) : 0;
        double accesses = calibration.accesses() * (FIXED_ACCESSES + scanned + again + indexPasses * table.indexPages);
        double clean = cache.cleanShare(table, calibration.scatter());
        // Where rows cannot be removed, the pages of earlier passes are read again and not changed.
        double dirtied = clean * (Math.min(written, withDead + table.appended()) + indexWritten);
        // By the time that it comes back to the heap, pages have been evicted, or cleaned by a checkpoint.
        double between = new Pass(scanned, accesses, dirtied).sleepSeconds(settings, cache.missShare);
        double cleanAgain = Math.max(cache.missShare, clean * Math.min(1, between / cache.checkpointSeconds));
        return new Pass(
                scanned, accesses, calibration.dirtied() * (dirtied + cleanAgain * again) + (scanned - written));
    }

    /** It sets the hint bits of the rows that were written since a vacuum last read them, which dirties their pages too. */
    static Pass analyze(Table table, VacuumSettings settings, PassCalibration calibration, Cache cache) {
        double read = Math.min(table.pages, ANALYZED_PAGES_PER_TARGET * settings.get(DEFAULT_STATISTICS_TARGET));
        double unread = cache.cleanShare(table, calibration.scatter()) * table.written(calibration.scatter());
        return new Pass(read, FIXED_ACCESSES + read, unread * read / Math.max(1, table.pages));
    }

    /** In units of cost. */
    double cost(VacuumSettings settings, double missShare) {
        return accesses * accessCost(settings, missShare) + dirtied * settings.get(VACUUM_COST_PAGE_DIRTY);
    }

    /** How long it sleeps if it has the budget to itself. */
    double sleepSeconds(VacuumSettings settings, double missShare) {
        double most = MAX_DELAYS * settings.costLimit();
        double clean = Math.min(most, accessCost(settings, missShare));
        double dirty = Math.min(most, clean + settings.get(VACUUM_COST_PAGE_DIRTY));
        return (accesses * clean + dirtied * (dirty - clean)) / settings.budget();
    }

    private static double accessCost(VacuumSettings settings, double missShare) {
        return (1 - missShare) * settings.get(VACUUM_COST_PAGE_HIT) + missShare * settings.get(VACUUM_COST_PAGE_MISS);
    }

    /** How many of some pages are hit by a number of writes at random. */
    static double touched(double pages, double writes) {
        return pages <= 0 || writes <= 0 ? 0 : -pages * Math.expm1(-writes / pages);
    }
}
