package io.pgsoak.diagnosis.projection;

import static io.pgsoak.diagnosis.projection.VacuumSetting.AUTOVACUUM_VACUUM_COST_DELAY;
import static io.pgsoak.diagnosis.projection.VacuumSetting.VACUUM_COST_LIMIT;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** A cost limit with its delay. */
public record CostBudget(long limit, long delayMillis) {
    public static final CostBudget STOCK =
            new CostBudget(Math.round(VACUUM_COST_LIMIT.stock), Math.round(1000 * AUTOVACUUM_VACUUM_COST_DELAY.stock));

    /** The advice leaves vacuum idle for half of the time. */
    private static final double HEADROOM = 2;

    private static final double SPEED_UP = 2;
    private static final MathContext ROUNDED_UP = new MathContext(2, RoundingMode.UP);

    /**
     * One with which a vacuum that has been too slow keeps up, and no less than PostgreSQL's own.
     *
     * @param needed units of cost a second, by the model
     * @param allowed those that have proved too few, whatever the model says
     * @param flatOut whether the load goes as fast as it can, and so gets faster once vacuum keeps up
     */
    public static CostBudget toKeepUp(double needed, double allowed, boolean flatOut) {
        double limit = headroom(flatOut) * Math.max(needed, allowed) * STOCK.delaySeconds();
        return limit > VACUUM_COST_LIMIT.max
                ? new CostBudget(Math.round(VACUUM_COST_LIMIT.max), 0)
                : new CostBudget(roundedLimit(limit), STOCK.delayMillis);
    }

    /** The factor by which a budget is to exceed the need. */
    static double headroom(boolean flatOut) {
        return (flatOut ? SPEED_UP : 1) * HEADROOM;
    }

    /** Up to two digits, and to PostgreSQL's default at the least. */
    static long roundedLimit(double limit) {
        return Math.max(STOCK.limit, BigDecimal.valueOf(limit).round(ROUNDED_UP).longValue());
    }

    public double delaySeconds() {
        return (double) delayMillis / 1000;
    }

    double perSecond() {
        return (double) limit / delaySeconds();
    }
}
