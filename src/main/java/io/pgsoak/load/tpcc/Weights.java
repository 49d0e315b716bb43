package io.pgsoak.load.tpcc;

import io.pgsoak.config.Allowed;
import io.pgsoak.model.SoakException;

/** How often each of the five transactions is chosen. */
record Weights(
        @Allowed(max = "1000000") double newOrder,
        @Allowed(max = "1000000") double payment,
        @Allowed(max = "1000000") double orderStatus,
        @Allowed(max = "1000000") double delivery,
        @Allowed(max = "1000000") double stockLevel) {
    Weights {
        if (newOrder + payment + orderStatus + delivery + stockLevel == 0) {
            throw SoakException.badInput("All of workload.weights are 0.", "Give at least one transaction a weight.");
        }
    }

    double share(TransactionType type) {
        double weight = switch (type) {
            case NEW_ORDER -> newOrder;
            case PAYMENT -> payment;
            case ORDER_STATUS -> orderStatus;
            case DELIVERY -> delivery;
            case STOCK_LEVEL -> stockLevel;
        };
        return weight / (newOrder + payment + orderStatus + delivery + stockLevel);
    }

    TransactionType draw(TpccRandom tpccRandom) {
        double point = tpccRandom.fraction() * (newOrder + payment + orderStatus + delivery + stockLevel);
        if (point < newOrder) {
            return TransactionType.NEW_ORDER;
        } else if (point < newOrder + payment) {
            return TransactionType.PAYMENT;
        } else if (point < newOrder + payment + orderStatus) {
            return TransactionType.ORDER_STATUS;
        }
        return point < newOrder + payment + orderStatus + delivery
                ? TransactionType.DELIVERY
                : TransactionType.STOCK_LEVEL;
    }
}
