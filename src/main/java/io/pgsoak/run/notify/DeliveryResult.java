package io.pgsoak.run.notify;

import java.time.Duration;

/**
 * What came of one attempt.
 *
 * @param reason in words that hold nothing of the URL
 * @param retryAfter how long the receiver asked to be left alone
 */
public record DeliveryResult(Kind kind, String reason, Duration retryAfter) {
    /** Whether it arrived. */
    public enum Kind {
        DELIVERED,
        /** It may well work later. */
        FAILED,
        /** The receiver does not want this. */
        REJECTED
    }

    static DeliveryResult failed(String reason) {
        return new DeliveryResult(Kind.FAILED, reason, Duration.ZERO);
    }
}
