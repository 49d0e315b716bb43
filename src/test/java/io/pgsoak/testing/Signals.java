package io.pgsoak.testing;

import java.util.List;

/** Sends signals to processes that a test started. */
public final class Signals {
    private Signals() {}

    public static void send(String signal, List<ProcessHandle> processes) throws InterruptedException {
        io.pgsoak.server.Signals.send(signal, processes);
    }
}
