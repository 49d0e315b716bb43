package io.pgsoak.load.tpcc;

import org.jspecify.annotations.Nullable;

/**
 * How a customer of a district is named: 60% by last name (clause 2.5.1.2).
 *
 * @param id 0 if there is a last name
 */
record CustomerKey(int id, @Nullable String lastName) {
    static CustomerKey draw(TpccRandom tpccRandom) {
        return tpccRandom.percent(60)
                ? new CustomerKey(0, tpccRandom.lastName())
                : new CustomerKey(tpccRandom.customer(), null);
    }
}
