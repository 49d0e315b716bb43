package io.pgsoak.postgres;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import java.sql.SQLException;
import java.util.Set;

/** Sorts errors by SQLSTATE, which unlike a message does not depend on the server's version or language. */
public final class SqlStates {
    public static final String CANNOT_CONNECT = "08001";
    public static final String REJECTED = "08004";
    public static final String CONNECTION_FAILURE = "08006";
    public static final String OUT_OF_RANGE = "22003";
    static final String INVALID_PARAMETER = "22023";
    public static final String CHECK_VIOLATION = "23514";
    public static final String READ_ONLY = "25006";
    static final String INVALID_AUTHORIZATION = "28000";
    static final String INVALID_PASSWORD = "28P01";
    public static final String DEPENDENT_OBJECTS = "2BP01";
    public static final String NO_PRIVILEGE = "42501";
    static final String DUPLICATE_STATEMENT = "42P05";
    static final String DISK_FULL = "53100";
    static final String TOO_MANY_CONNECTIONS = "53300";
    public static final String IN_USE = "55006";
    public static final String LOCK_NOT_AVAILABLE = "55P03";
    public static final String CANCELED = "57014";
    public static final String IDLE_SESSION_TIMEOUT = "57P05";

    private SqlStates() {}

    /** The SQLSTATE behind an error; empty if it has none. */
    public static String of(Throwable error) {
        return Throwables.getCausalChain(error).stream()
                .map(cause -> cause instanceof SQLException sql ? requireNonNullElse(sql.getSQLState(), "") : "")
                .filter(state -> !state.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** A serialization failure or a deadlock: the transaction was rolled back, and may well succeed next time. */
    public static boolean isConflict(Throwable error) {
        String state = of(error);
        return state.equals("40001") || state.equals("40P01");
    }

    /** The statement names a table, column or function that this server does not have. */
    public static boolean isUndefined(Throwable error) {
        return Set.of("42P01", "42703", "42883").contains(of(error));
    }

    /** The server is up, and has refused the user or the password. */
    public static boolean isAuthenticationFailure(Throwable error) {
        return Set.of(INVALID_PASSWORD, INVALID_AUTHORIZATION).contains(of(error));
    }

    /** The fault is not the statement's: the server is short of something or damaged, or the statement was cancelled. */
    public static boolean isServerTrouble(Throwable error) {
        return isConnectionLoss(error)
                || of(error).matches("|(53|57|58|XX).*")
                || of(error).equals(READ_ONLY);
    }

    /** The connection is gone or could not be made, and a new one may work. */
    public static boolean isConnectionLoss(Throwable error) {
        String state = of(error);
        return state.startsWith("08")
                || state.startsWith("57P")
                || state.equals("25P03")
                || state.equals("25P04")
                || state.equals(TOO_MANY_CONNECTIONS);
    }
}
