package io.pgsoak.load.tpcc;

/** The sizes that the specification fixes (clause 1.2.1). */
final class Scale {
    /** Of a warehouse. */
    static final int DISTRICTS = 10;
    /** Of a district. */
    static final int CUSTOMERS = 3000;

    static final int ITEMS = 100_000;

    private Scale() {}
}
