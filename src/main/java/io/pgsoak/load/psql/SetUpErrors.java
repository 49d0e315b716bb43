package io.pgsoak.load.psql;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.SqlStates;
import java.sql.SQLException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Puts the server's errors in a set-up into words. */
final class SetUpErrors {
    /** Bad data, a broken constraint, a name or syntax that is wrong, and what the server does not support. */
    private static final Pattern OF_THE_FILE = Pattern.compile("(22|23|3F|0A|2B|42(?!501)).*");

    private static final Pattern ROW = Pattern.compile("(?m)^COPY .*?, line (\\d{1,9})");

    private SetUpErrors() {}

    /** Whether it tried to create what is there already. */
    static boolean isDuplicate(SQLException error) {
        return Set.of("42P06", "42P07", "42710", "42723").contains(SqlStates.of(error));
    }

    /** How many lines after the beginning of its statement an error is, in the statement or in the rows that follow it. */
    static int linesInto(SQLException error, String sql) {
        ServerErrorMessage server = error instanceof PSQLException psql ? psql.getServerErrorMessage() : null;
        if (server == null) {
            return 0;
        }
        Matcher row = ROW.matcher(requireNonNullElse(server.getWhere(), ""));
        return row.find()
                ? CharMatcher.is('\n').countIn(sql) + Integer.parseInt(row.group(1))
                : CharMatcher.is('\n').countIn(sql.substring(0, Math.min(sql.length(), server.getPosition())));
    }

    static RuntimeException explain(String place, SQLException error) {
        String doing = "The set-up of the data failed at " + place;
        if (SqlStates.isConnectionLoss(error)) {
            return new UnableToExecuteStatementException(error, null);
        }
        if (!OF_THE_FILE.matcher(SqlStates.of(error)).matches()) {
            SoakException failure = Failures.explain(doing.substring(0, doing.length() - 2), error);
            return SqlStates.of(error).equals(SqlStates.NO_PRIVILEGE)
                    ? SoakException.unable(
                            failure.problem(), "Grant the user that, or make it the owner of the database.")
                    : failure;
        }
        return SoakException.badInput(
                doing + Failures.describe(error) + ".",
                isDuplicate(error)
                        ? "pgsoak replaces nothing that exists. Use an empty database."
                        : SqlStates.of(error).equals("23505")
                                ? "Correct the file. Its statements share a transaction, and so a now(), until a COMMIT."
                                : "Correct the file. What the set-up had created is gone again.");
    }
}
