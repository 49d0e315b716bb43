package io.pgsoak.os;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Sends signals, which Java itself cannot, to processes that pgsoak started. */
public final class Signals {
    private Signals() {}

    /** A process that has ended meanwhile is passed over. */
    public static void send(String signal, List<ProcessHandle> processes) throws InterruptedException {
        List<String> command = new ArrayList<>(List.of("sh", "-c", "kill -s \"$0\" \"$@\"", signal));
        processes.forEach(process -> command.add(Long.toString(process.pid())));
        Program.run(command, Duration.ofSeconds(30));
    }

    /** Signals a postmaster first, so that a stopped one starts no child that would be missed, and then its children. Returns them all. */
    public static List<ProcessHandle> sendToServer(String signal, ProcessHandle postmaster)
            throws InterruptedException {
        send(signal, List.of(postmaster));
        List<ProcessHandle> children = postmaster.children().toList();
        send(signal, children);
        return Stream.concat(children.stream(), Stream.of(postmaster)).toList();
    }
}
