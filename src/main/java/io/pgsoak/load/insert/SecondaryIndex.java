package io.pgsoak.load.insert;

import java.util.Locale;

/** A secondary index, and the range query that it serves alone. */
enum SecondaryIndex {
    MARKET("productid", PurchaseBatch.PRODUCTS, "customerid"),
    REGISTER("cashregisterid", PurchaseBatch.REGISTERS, "price, customerid"),
    PRICE("price", PurchaseBatch.PRICES, "dateandtime, customerid");

    private static final int ROWS_A_QUERY = 10;

    /** The first column holds numbers from 0 up to this. */
    final int values;

    private final String first;
    private final String columns;

    SecondaryIndex(String first, int values, String others) {
        this.first = first;
        this.values = values;
        this.columns = first + ", " + others;
    }

    String name(PurchaseTable table) {
        return table.name() + "_by_" + name().toLowerCase(Locale.ROOT);
    }

    /** A resumed run may find it built. */
    String create(PurchaseTable table) {
        return "CREATE INDEX IF NOT EXISTS " + name(table) + " ON " + table.reference() + " (" + columns + ")";
    }

    String query(PurchaseTable table) {
        return "SELECT " + columns + " FROM " + table.reference() + " WHERE " + first + " >= ? ORDER BY " + columns
                + " LIMIT " + ROWS_A_QUERY;
    }
}
