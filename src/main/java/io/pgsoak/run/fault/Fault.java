package io.pgsoak.run.fault;

import java.util.Map;
import java.util.Optional;

/** Something that can be done to a server under load, and undone. */
public interface Fault {
    /** Causes the fault. */
    @FunctionalInterface
    interface Injection {
        /** For a healthy run, in which nothing happens. */
        Injection NOTHING = () -> () -> {};

        Undo inject() throws InterruptedException;
    }

    /** Lifts the fault, as an operator would who had been told of it. */
    @FunctionalInterface
    interface Undo {
        void undo() throws InterruptedException;
    }

    /** What the server must be started with. None of it is a fault yet. */
    default Map<String, String> settings() {
        return Map.of();
    }

    /**
     * What it does beyond its own sessions and tables, in words that follow "it". Only a fault that does nothing of the
     * kind may be caused on a server that is not pgsoak's.
     */
    Optional<String> intrusion();

    /** Sets up what is there from the start, while all is well. The stage ends that when it is closed. */
    Injection prepare(FaultTarget target) throws InterruptedException;
}
