package io.pgsoak.os;

import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** For connections and statements that may have been lost already, so that a failure to close them tells nothing new. */
public final class Quietly {
    private Quietly() {}

    public static void close(@Nullable AutoCloseable resource) {
        try {
            if (resource != null) {
                resource.close();
            }
        } catch (Exception e) {
            LoggerFactory.getLogger(Quietly.class).debug("A connection or a statement could not be closed.", e);
        }
    }
}
