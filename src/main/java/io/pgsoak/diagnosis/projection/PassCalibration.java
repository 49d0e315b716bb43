package io.pgsoak.diagnosis.projection;

/**
 * What the run's own vacuums showed of a table's passes, or what is assumed where they showed nothing.
 *
 * @param scatter the chance that a changed row is on another page than the one changed before it
 * @param accesses the pages that a pass used, over those that the model expects
 * @param dirtied the same for the pages that it dirtied
 * @param missShare the share of its pages that were not in shared buffers; NaN if it is not known
 * @param pageSeconds what a page takes, apart from sleeping
 * @param doubt the factor by which the time of a pass may be off
 */
record PassCalibration(
        double scatter, double accesses, double dirtied, double missShare, double pageSeconds, double doubt) {
    static final double USUAL_PAGE_SECONDS = 5e-6;
    static final double DOUBT_IF_LOGGED = 1.3;
    static final double DOUBT_IF_TIMED = 1.6;
    static final double DOUBT_IF_UNSEEN = 2.5;

    static PassCalibration assumed(double scatter) {
        return new PassCalibration(scatter, 1, 1, Double.NaN, USUAL_PAGE_SECONDS, DOUBT_IF_UNSEEN);
    }
}
