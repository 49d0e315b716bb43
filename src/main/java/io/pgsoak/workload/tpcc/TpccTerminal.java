package io.pgsoak.workload.tpcc;

import io.pgsoak.load.Terminal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One client: it picks transactions by weight, and runs each as one prepared call. */
final class TpccTerminal implements Terminal {
    private final String schema;
    private final Draws draws;
    private final TpccConfig.@Nullable Isolation isolation;
    private final boolean roams;
    private final int homeWarehouse;
    private final int homeDistrict;
    private final double[] cumulativeWeights;
    private final List<Transaction> transactions =
            Arrays.stream(TransactionType.values()).map(TransactionType::create).toList();
    private final List<PreparedStatement> calls = new ArrayList<>();
    private final Transaction.Books books;
    private int drawn;
    private int warehouse;

    TpccTerminal(TpccConfig config, String schema, Draws draws, Transaction.Books books, int client, int clients) {
        this.books = books;
        this.schema = schema;
        this.draws = draws;
        isolation = config.isolation();
        roams = config.roams(clients);
        homeWarehouse = client % config.warehouses() + 1;
        homeDistrict = client / config.warehouses() % Tpcc.DISTRICTS + 1;
        cumulativeWeights =
                config.weights().stream().mapToDouble(Double::doubleValue).toArray();
        Arrays.parallelPrefix(cumulativeWeights, Double::sum);
    }

    @Override
    public void attach(Connection connection) throws SQLException {
        if (isolation != null) {
            connection.setTransactionIsolation(isolation.level);
        }
        calls.clear();
        for (Transaction transaction : transactions) {
            calls.add(connection.prepareStatement(transaction.call(schema)));
        }
    }

    @Override
    public int next() throws SQLException {
        double point = draws.fraction() * cumulativeWeights[cumulativeWeights.length - 1];
        drawn = 0;
        while (drawn < cumulativeWeights.length - 1 && point >= cumulativeWeights[drawn]) {
            drawn++;
        }
        warehouse = roams ? draws.warehouse() : homeWarehouse;
        transactions.get(drawn).bind(calls.get(drawn), draws, warehouse, roams ? draws.district() : homeDistrict);
        return drawn;
    }

    @Override
    public Outcome execute() throws SQLException {
        transactions.get(drawn).sending(books, warehouse);
        try (ResultSet screen = calls.get(drawn).executeQuery()) {
            if (!screen.next()) {
                throw new SQLException("the routine returned no row");
            }
            Outcome outcome = transactions.get(drawn).outcome(screen);
            if (outcome == Outcome.COMMITTED) {
                transactions.get(drawn).committed(books, warehouse);
            }
            return outcome;
        }
    }
}
