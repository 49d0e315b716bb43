package io.pgsoak.workload.tpcc;

import io.pgsoak.load.Ledger;
import io.pgsoak.load.Terminal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** One of the five transactions, on the client's side: a call of its routine, and the input for that. */
interface Transaction {
    /** What all terminals of a run keep together. The ledger has a counter for each district's order ids. */
    record Books(Arrears arrears, Ledger ledger) {}

    /** The statement, for a schema whose name is already quoted. */
    String call(String schema);

    /**
     * Draws the input, and binds it.
     *
     * @param homeDistrict the terminal's own district, which only Stock-Level uses
     */
    void bind(PreparedStatement call, Draws draws, int warehouse, int homeDistrict) throws SQLException;

    /** Hears that the transaction that was last bound is about to be sent. */
    default void sending(Books books, int warehouse) {}

    /** Reads the outcome from the row that the routine returned. */
    default Terminal.Outcome outcome(ResultSet screen) throws SQLException {
        return Terminal.Outcome.COMMITTED;
    }

    /** Notes what the transaction that was last bound has added, now that it has committed. */
    default void committed(Books books, int warehouse) {}

    /** Binds a customer's id and last name, one of them null: 60% are looked up by name (clause 2.5.1.2). */
    static void bindCustomer(PreparedStatement call, int firstIndex, Draws draws) throws SQLException {
        if (draws.percent(60)) {
            call.setNull(firstIndex, java.sql.Types.INTEGER);
            call.setString(firstIndex + 1, draws.lastName());
        } else {
            call.setInt(firstIndex, draws.customer());
            call.setNull(firstIndex + 1, java.sql.Types.VARCHAR);
        }
    }
}
