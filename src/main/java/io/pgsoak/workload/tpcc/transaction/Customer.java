package io.pgsoak.workload.tpcc.transaction;

import org.jspecify.annotations.Nullable;

/**
 * How a customer of a district is named: 60% by last name (clause 2.5.1.2).
 *
 * @param id 0 if there is a last name
 */
public record Customer(int id, @Nullable String lastName) {
    static Customer draw(Draws draws) {
        return draws.percent(60) ? new Customer(0, draws.lastName()) : new Customer(draws.customer(), null);
    }
}
