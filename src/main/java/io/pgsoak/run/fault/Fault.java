package io.pgsoak.run.fault;

import java.util.Map;
import java.util.Optional;

/**
 * Something that can be done to a server under load, and undone.
 *
 * @param settings what the server must be started with. None of it is a fault yet
 * @param intrusion what it does beyond its own sessions and tables, in words that follow "it". Only a fault that does
 *     nothing of the kind may be caused on a server that is not pgsoak's
 */
public record Fault(Map<String, String> settings, Optional<String> intrusion, Preparation preparation) {
    /** Sets up what is there from the start, while all is well. The target ends that when it is closed. */
    @FunctionalInterface
    public interface Preparation {
        Injection prepare(FaultTarget target) throws InterruptedException;
    }

    /** Causes the fault. */
    @FunctionalInterface
    public interface Injection {
        /** For a healthy run, in which nothing happens. */
        Injection NOTHING = () -> () -> {};

        Undo inject() throws InterruptedException;
    }

    /** Lifts the fault, as an operator would who had been told of it. */
    @FunctionalInterface
    public interface Undo {
        void undo() throws InterruptedException;
    }

    static Fault intrusive(String intrusion, Preparation preparation) {
        return intrusive(intrusion, Map.of(), preparation);
    }

    static Fault intrusive(String intrusion, Map<String, String> settings, Preparation preparation) {
        return new Fault(settings, Optional.of(intrusion), preparation);
    }

    public Injection prepare(FaultTarget target) throws InterruptedException {
        return preparation.prepare(target);
    }
}
