package io.pgsoak.workload.tpcc;

import static java.util.Objects.requireNonNull;

import io.pgsoak.load.Terminal;
import io.pgsoak.load.Timetable;
import io.pgsoak.workload.tpcc.transaction.Access;
import io.pgsoak.workload.tpcc.transaction.Draws;
import io.pgsoak.workload.tpcc.transaction.Scale;
import io.pgsoak.workload.tpcc.transaction.Transaction;
import io.pgsoak.workload.tpcc.transaction.TransactionType;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One client. It is a terminal itself, or runs the transactions of whichever of a crowd is due. */
final class TpccTerminal implements Terminal {
    private final TpccConfig config;
    private final Access access;
    private final Draws draws;
    private final Transaction.Books books;
    private final boolean roams;
    private final int client;
    private final Crowd.@Nullable Desk desk;
    private @Nullable Transaction drawn;

    TpccTerminal(
            TpccConfig config,
            Access access,
            Draws draws,
            Transaction.Books books,
            boolean roams,
            int client,
            @Nullable Crowd crowd) {
        this.config = config;
        this.access = access;
        this.draws = draws;
        this.books = books;
        this.roams = roams;
        this.client = client;
        desk = crowd == null ? null : crowd.desk(draws);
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
    public Optional<Timetable> timetable() {
        return Optional.ofNullable(desk);
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // The mix lists the types in their order.
    public int next() {
        TransactionType type = desk == null ? config.weights().draw(draws) : desk.type();
        int terminal = desk == null ? client : desk.terminal();
        drawn = roams
                ? type.draw(draws, draws.warehouse(), draws.district())
                : type.draw(
                        draws,
                        terminal % config.warehouses() + 1,
                        terminal / config.warehouses() % Scale.DISTRICTS + 1);
        return type.ordinal();
    }

    @Override
    public Outcome execute() throws SQLException {
        return requireNonNull(drawn).run(access, books);
    }

    @Override
    public boolean hasWaitedFor(Duration time) {
        return access.hasWaitedFor(time);
    }
}
