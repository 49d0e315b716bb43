package io.pgsoak.workload.tpcc;

import io.pgsoak.load.Share;
import io.pgsoak.workload.tpcc.transaction.Draws;
import io.pgsoak.workload.tpcc.transaction.Scale;

/**
 * The warehouses that one share of the load works for, and its terminals. With fewer warehouses than shares, each share has
 * them all.
 *
 * @param before how many warehouses come before its own
 * @param offset the place of its first terminal in the round through them
 */
record Territory(int before, int warehouses, int terminals, int offset) {
    static Territory of(int warehouses, int terminals, Share share) {
        return warehouses < share.of()
                ? new Territory(0, warehouses, share.part(terminals), share.before(terminals))
                : new Territory(share.before(warehouses), share.part(warehouses), share.part(terminals), 0);
    }

    /** The home of one of its terminals, which are numbered from 0. */
    int warehouseOf(int terminal) {
        return before + (offset + terminal) % warehouses + 1;
    }

    int districtOf(int terminal) {
        return (offset + terminal) / warehouses % Scale.DISTRICTS + 1;
    }

    int anyWarehouse(Draws draws) {
        return before + draws.between(1, warehouses);
    }
}
