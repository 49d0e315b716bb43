package io.pgsoak.load.workload;

import io.pgsoak.model.StatementUsage;
import java.util.concurrent.atomic.LongAdder;

/** The calls of one statement of a script, and their time as the clients see it. Any thread may use it. */
public final class StatementTimer {
    private final String id;
    private final String sql;
    private final LongAdder calls = new LongAdder();
    private final LongAdder nanos = new LongAdder();

    public StatementTimer(String id, String sql) {
        this.id = id;
        this.sql = sql;
    }

    public String id() {
        return id;
    }

    public String sql() {
        return sql;
    }

    public void record(long callNanos) {
        calls.increment();
        nanos.add(callNanos);
    }

    public StatementUsage total() {
        return StatementUsage.of(measure -> switch (measure) {
            case CALLS -> calls.doubleValue();
            case SECONDS -> nanos.doubleValue() / 1e9;
            default -> 0;
        });
    }
}
