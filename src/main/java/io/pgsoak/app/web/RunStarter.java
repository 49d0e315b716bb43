package io.pgsoak.app.web;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;

/** Whoever can begin a run. */
@FunctionalInterface
public interface RunStarter {
    /**
     * Begins the configured run, and returns its settings without waiting for its data to be loaded.
     *
     * @param figures keys of the {@code workload} group and the label, to take the place of the configured ones
     * @throws Busy if no run can begin now
     */
    Config start(ObjectNode figures) throws InterruptedException;

    /** Its message is for the user. */
    final class Busy extends RuntimeException {
        public Busy(String message) {
            super(message);
        }
    }
}
