package io.pgsoak.workload.tpcc;

import io.pgsoak.model.Labelled;

/** The five transactions, with their keys under {@code workload.weights}. */
enum TransactionType implements Labelled {
    NEW_ORDER("newOrder"),
    PAYMENT("payment"),
    ORDER_STATUS("orderStatus"),
    DELIVERY("delivery"),
    STOCK_LEVEL("stockLevel");

    private final String key;

    TransactionType(String key) {
        this.key = key;
    }

    String key() {
        return key;
    }

    Transaction create() {
        return switch (this) {
            case NEW_ORDER -> new NewOrder();
            case PAYMENT -> new Payment();
            case ORDER_STATUS -> new OrderStatus();
            case DELIVERY -> new Delivery();
            case STOCK_LEVEL -> new StockLevel();
        };
    }
}
