package io.pgsoak.workload.tpcc;

import static java.util.Objects.requireNonNull;

import io.pgsoak.load.Runner;
import io.pgsoak.load.Terminal;
import io.pgsoak.load.Timetable;
import io.pgsoak.workload.tpcc.transaction.Access;
import io.pgsoak.workload.tpcc.transaction.Draws;
import io.pgsoak.workload.tpcc.transaction.OrderStatus;
import io.pgsoak.workload.tpcc.transaction.StockLevel;
import io.pgsoak.workload.tpcc.transaction.Transaction;
import io.pgsoak.workload.tpcc.transaction.TransactionType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One client. It is a terminal itself, or runs the transactions of whichever of a crowd is due. */
final class TpccTerminal implements Terminal {
    private final TpccConfig config;
    private final Supplier<Access> accesses;
    private final Line primary;
    private final Draws draws;
    private final Transaction.Books books;
    private final Territory territory;
    private final int client;
    private final Crowd.@Nullable Desk desk;
    private @Nullable Transaction drawn;

    TpccTerminal(
            TpccConfig config,
            Supplier<Access> accesses,
            Draws draws,
            Transaction.Books books,
            Territory territory,
            int client,
            @Nullable Crowd crowd) {
        this.config = config;
        this.accesses = accesses;
        this.primary = new Line(accesses.get());
        this.draws = draws;
        this.books = books;
        this.territory = territory;
        this.client = client;
        desk = crowd == null ? null : crowd.desk(draws);
    }

    @Override
    public void attach(Connection connection) throws SQLException {
        primary.attach(connection);
    }

    @Override
    public void attachShared(Connection connection) throws SQLException {
        primary.attachShared(connection);
    }

    @Override
    public Optional<Runner> reader() {
        return Optional.of(new Line(accesses.get()));
    }

    @Override
    public boolean onlyReads() {
        return drawn instanceof OrderStatus || drawn instanceof StockLevel;
    }

    @Override
    public Optional<Timetable> timetable() {
        return Optional.ofNullable(desk);
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // The mix lists the types in their order.
    public int next() {
        TransactionType type = desk == null ? config.weights().draw(draws) : desk.type();
        int terminal = desk == null ? client : desk.terminal();
        drawn = config.roams(territory)
                ? type.draw(draws, territory.anyWarehouse(draws), draws.district())
                : type.draw(draws, territory.warehouseOf(terminal), territory.districtOf(terminal));
        return type.ordinal();
    }

    @Override
    public Outcome execute() throws SQLException {
        return primary.execute();
    }

    /** One of its connections. */
    private final class Line implements Runner {
        private final Access access;

        Line(Access access) {
            this.access = access;
        }

        @Override
        public void attach(Connection connection) throws SQLException {
            TpccConfig.Isolation isolation = config.isolation();
            if (isolation != null) {
                connection.setTransactionIsolation(isolation.level);
            }
            access.attach(connection);
        }

        @Override
        public void attachShared(Connection connection) throws SQLException {
            TpccConfig.Isolation isolation = config.isolation();
            if (isolation != null && connection.getTransactionIsolation() != isolation.level) {
                throw new SQLException(
                        "behind a pooler, workload.isolation must be the role's own default_transaction_isolation; set it with ALTER ROLE, and have the pooler reconnect");
            }
            access.attach(connection);
        }

        @Override
        public Outcome execute() throws SQLException {
            return requireNonNull(drawn).run(access, books);
        }
    }
}
