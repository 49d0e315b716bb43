package io.pgsoak.load.tpcc;

import io.pgsoak.load.workload.Share;

/**
 * The warehouses that one share of the load works for, and its terminals. With fewer warehouses than shares, each share has
 * them all.
 *
 * @param before how many warehouses come before its own
 * @param offset the place of its first terminal in the round through them
 */
record WarehouseRange(int before, int warehouses, int terminals, int offset) {
    static WarehouseRange of(int warehouses, int terminals, Share share) {
        return warehouses < share.of()
                ? new WarehouseRange(0, warehouses, share.part(terminals), share.before(terminals))
                : new WarehouseRange(share.before(warehouses), share.part(warehouses), share.part(terminals), 0);
    }

    /** The home of one of its terminals, which are numbered from 0. */
    int warehouseOf(int terminal) {
        return before + (offset + terminal) % warehouses + 1;
    }

    int districtOf(int terminal) {
        return (offset + terminal) / warehouses % Scale.DISTRICTS + 1;
    }

    int anyWarehouse(TpccRandom tpccRandom) {
        return before + tpccRandom.between(1, warehouses);
    }
}
