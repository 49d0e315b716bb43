package io.pgsoak.load.insert;

import static com.google.common.base.Preconditions.checkState;

import io.pgsoak.load.workload.BatchSeries;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.SplittableRandom;

/** Random purchases, which one statement inserts. Their keys rise, and all else is scattered. */
final class PurchaseBatch {
    static final int REGISTERS = 1000;
    static final int PRODUCTS = 10_000;
    static final int PRICES = 50_000;

    private static final int CUSTOMERS = 100_000;

    private final String sequence;
    private final int[] registers;
    private final int[] customers;
    private final int[] products;
    private final int[] prices;
    private final int[] checksums;
    private final String[] data;

    /** Takes the name of the sequence that numbers the batches, as {@code regclass} reads it. */
    PurchaseBatch(int rows, String sequence) {
        this.sequence = sequence;
        registers = new int[rows];
        customers = new int[rows];
        products = new int[rows];
        prices = new int[rows];
        checksums = new int[rows];
        data = new String[rows];
    }

    void draw(SplittableRandom random) {
        for (int row = 0; row < data.length; row++) {
            registers[row] = random.nextInt(REGISTERS);
            customers[row] = random.nextInt(CUSTOMERS);
            products[row] = random.nextInt(PRODUCTS);
            prices[row] = random.nextInt(PRICES);
            data[row] = HexFormat.of().toHexDigits(random.nextLong());
            checksums[row] =
                    registers[row] + 3 * customers[row] + 5 * products[row] + 7 * prices[row] + data[row].length();
        }
    }

    /** Returns the number that the batch was given. Its first row carries its id in its writer's {@link BatchSeries}. */
    long insert(Connection connection, PurchaseTable table, long id) throws SQLException {
        data[0] = HexFormat.of().toHexDigits(id);
        // The driver keeps what it has prepared, by its text.
        try (PreparedStatement insert = connection.prepareStatement(table.insert())) {
            insert.setString(1, sequence);
            insert.setInt(2, data.length);
            insert.setObject(3, registers);
            insert.setObject(4, customers);
            insert.setObject(5, products);
            insert.setObject(6, prices);
            insert.setObject(7, checksums);
            insert.setObject(8, data);
            try (ResultSet row = insert.executeQuery()) {
                checkState(row.next());
                return row.getLong(1);
            }
        }
    }
}
