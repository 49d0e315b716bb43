package io.pgsoak.notify;

import java.time.Duration;

/**
 * What came of one attempt.
 *
 * @param reason in words that hold nothing of the URL
 * @param retryAfter how long the receiver asked to be left alone
 */
public record Outcome(Kind kind, String reason, Duration retryAfter) {
    /** Whether it arrived. */
    public enum Kind {
        DELIVERED,
        /** It may well work later. */
        FAILED,
        /** The receiver does not want this. */
        REJECTED
    }

    static Outcome failed(String reason) {
        return new Outcome(Kind.FAILED, reason, Duration.ZERO);
    }
}
