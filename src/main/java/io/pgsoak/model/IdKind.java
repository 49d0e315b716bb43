package io.pgsoak.model;

/** The two kinds of id that wrap around, each with its own limit for freezing. */
@SuppressWarnings("ImmutableEnumChecker") // Metric is an enum.
public enum IdKind implements Labelled {
    TRANSACTION(
            "autovacuum_freeze_max_age",
            Metric.XIDS_ASSIGNED,
            Metric.SERVER_AGE_XIDS,
            Metric.FREEZE_MAX_AGE_XIDS,
            Metric.RELATION_AGE_XIDS),
    MULTIXACT(
            "autovacuum_multixact_freeze_max_age",
            Metric.MULTIXACTS_ASSIGNED,
            Metric.SERVER_AGE_MULTIXACTS,
            Metric.FREEZE_MAX_AGE_MULTIXACTS,
            Metric.RELATION_AGE_MULTIXACTS);

    private final String setting;
    private final Metric assigned;
    private final Metric serverAge;
    private final Metric maxAge;
    private final Metric tableAge;

    IdKind(String setting, Metric assigned, Metric serverAge, Metric maxAge, Metric tableAge) {
        this.setting = setting;
        this.assigned = assigned;
        this.serverAge = serverAge;
        this.maxAge = maxAge;
        this.tableAge = tableAge;
    }

    /** The setting, and the table's option, that says at what age a table must be frozen. */
    public String setting() {
        return setting;
    }

    public SeriesKey assigned() {
        return assigned.of();
    }

    public SeriesKey serverAge() {
        return serverAge.of();
    }

    public SeriesKey maxAge() {
        return maxAge.of();
    }

    public Metric tableAge() {
        return tableAge;
    }
}
