package io.pgsoak.load.tpcc;

import static java.util.Objects.requireNonNull;

import io.pgsoak.load.workload.DueTimes;
import io.pgsoak.load.workload.Terminal;
import io.pgsoak.load.workload.TransactionRunner;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One client. It is a terminal itself, or runs the transactions of whichever of a crowd is due. */
final class TpccTerminal implements Terminal {
    private final TpccConfig config;
    private final Supplier<TpccAccess> accesses;
    private final Line primary;
    private final TpccRandom tpccRandom;
    private final Transaction.SharedState shared;
    private final WarehouseRange warehouseRange;
    private final int client;
    private final TerminalQueue.@Nullable Slot slot;
    private @Nullable Transaction drawn;

    TpccTerminal(
            TpccConfig config,
            Supplier<TpccAccess> accesses,
            TpccRandom tpccRandom,
            Transaction.SharedState shared,
            WarehouseRange warehouseRange,
            int client,
            @Nullable TerminalQueue terminalQueue) {
        this.config = config;
        this.accesses = accesses;
        this.primary = new Line(accesses.get());
        this.tpccRandom = tpccRandom;
        this.shared = shared;
        this.warehouseRange = warehouseRange;
        this.client = client;
        slot = terminalQueue == null ? null : terminalQueue.slot(tpccRandom);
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
    public Optional<TransactionRunner> reader() {
        return Optional.of(new Line(accesses.get()));
    }

    @Override
    public boolean onlyReads() {
        return drawn instanceof OrderStatus || drawn instanceof StockLevel;
    }

    @Override
    public Optional<DueTimes> dueTimes() {
        return Optional.ofNullable(slot);
    }

    @Override
    @SuppressWarnings("EnumOrdinal") // The mix lists the types in their order.
    public int next() {
        TransactionType type = slot == null ? config.weights().draw(tpccRandom) : slot.type();
        int terminal = slot == null ? client : slot.terminal();
        drawn = config.roams(warehouseRange)
                ? type.draw(tpccRandom, warehouseRange.anyWarehouse(tpccRandom), tpccRandom.district())
                : type.draw(tpccRandom, warehouseRange.warehouseOf(terminal), warehouseRange.districtOf(terminal));
        return type.ordinal();
    }

    @Override
    public Outcome execute() throws SQLException {
        return primary.execute();
    }

    /** One of its connections. */
    private final class Line implements TransactionRunner {
        private final TpccAccess access;

        Line(TpccAccess access) {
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
            return requireNonNull(drawn).run(access, shared);
        }
    }
}
