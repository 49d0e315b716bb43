package io.pgsoak.workload.tpcc.transaction;

/** The sizes that the specification fixes (clause 1.2.1). */
public final class Scale {
    /** Of a warehouse. */
    public static final int DISTRICTS = 10;
    /** Of a district. */
    public static final int CUSTOMERS = 3000;

    public static final int ITEMS = 100_000;

    private Scale() {}
}
