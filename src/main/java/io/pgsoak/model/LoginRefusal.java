package io.pgsoak.model;

/**
 * Why the server refused the probe's last login, if it was for the user or the password.
 *
 * @param error the server's words and the SQLSTATE; empty if the last probe worked, or failed for another reason
 */
public record LoginRefusal(String error) implements Fact {
    /** Whether an error, as a tick or this quotes it, is of SQLSTATE class 28. */
    public static boolean isRefusal(String error) {
        return error.endsWith("(SQLSTATE 28P01)") || error.endsWith("(SQLSTATE 28000)");
    }
}
