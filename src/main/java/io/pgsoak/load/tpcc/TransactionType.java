package io.pgsoak.load.tpcc;

import io.pgsoak.model.Labelled;

/** The five transactions, with their waits (clause 5.2.5.7). */
enum TransactionType implements Labelled {
    NEW_ORDER(18, 12),
    PAYMENT(3, 12),
    ORDER_STATUS(2, 10),
    DELIVERY(2, 5),
    STOCK_LEVEL(2, 5);

    private final int keyingSeconds;
    private final int meanThinkSeconds;

    TransactionType(int keyingSeconds, int meanThinkSeconds) {

        this.keyingSeconds = keyingSeconds;
        this.meanThinkSeconds = meanThinkSeconds;
    }

    int keyingSeconds() {
        return keyingSeconds;
    }

    int meanThinkSeconds() {
        return meanThinkSeconds;
    }

    /**
     * Draws the input.
     *
     * @param homeDistrict the terminal's own district, which only Stock-Level uses
     */
    Transaction draw(TpccRandom tpccRandom, int warehouse, int homeDistrict) {
        return switch (this) {
            case NEW_ORDER -> NewOrder.draw(tpccRandom, warehouse);
            case PAYMENT -> Payment.draw(tpccRandom, warehouse);
            case ORDER_STATUS -> new OrderStatus(warehouse, tpccRandom.district(), CustomerKey.draw(tpccRandom));
            case DELIVERY -> new Delivery(warehouse, tpccRandom.between(1, 10));
            case STOCK_LEVEL -> new StockLevel(warehouse, homeDistrict, tpccRandom.between(10, 20));
        };
    }
}
