package io.pgsoak.testing;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** Sends signals to processes that a test started. */
public final class Signals {
    private Signals() {}

    public static void send(String signal, List<ProcessHandle> processes) throws IOException, InterruptedException {
        String pids =
                processes.stream().map(process -> Long.toString(process.pid())).collect(Collectors.joining(" "));
        new ProcessBuilder("sh", "-c", "kill -s " + signal + " " + pids)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor();
    }
}
