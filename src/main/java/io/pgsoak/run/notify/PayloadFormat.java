package io.pgsoak.run.notify;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.store.Outbox;
import io.pgsoak.store.OutboxMessage;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/** The way in which one kind of receiver takes alerts. */
interface PayloadFormat {
    JsonNode of(OutboxMessage message, Instant now);

    /** Whether it is spared the alerts that follow from another. */
    default boolean findingsOnly() {
        return false;
    }

    /** What the receiver's path must end with. */
    default String path() {
        return "";
    }

    /** What to repeat while alerts fire, for a receiver that would otherwise forget them. */
    default Optional<JsonNode> reminder(Supplier<Optional<Outbox.Firing>> firing, Instant now) {
        return Optional.empty();
    }
}
