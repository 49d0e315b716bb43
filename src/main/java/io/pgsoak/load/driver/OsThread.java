package io.pgsoak.load.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.LoggerFactory;

/** A thread as Linux sees it. Elsewhere nothing is known of it, and nothing can be changed. */
final class OsThread {
    /** Its place in {@code stat}, counted from 0 after the thread's name. */
    private static final int NICENESS = 16;

    private static final int NICEST = 19;

    private final Path directory;

    private OsThread(Path directory) {
        this.directory = directory;
    }

    static OsThread current() {
        Path link = Path.of("/proc/thread-self");
        try {
            return new OsThread(link.toRealPath());
        } catch (IOException e) {
            return new OsThread(link);
        }
    }

    int niceness() {
        return Integer.parseInt(field(NICENESS));
    }

    /** Java's own priorities have no effect on Linux. It can only be raised, which lowers the priority. */
    static void setNiceness(List<OsThread> threads, int niceness) {
        List<String> ids = threads.stream()
                .filter(thread -> Files.exists(thread.directory))
                .map(thread -> String.valueOf(thread.directory.getFileName()))
                .toList();
        List<String> command = new ArrayList<>(List.of("renice", Integer.toString(Math.min(NICEST, niceness)), "-p"));
        command.addAll(ids);
        try {
            if (!ids.isEmpty()) {
                new ProcessBuilder(command)
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                        .start()
                        .onExit()
                        .join();
            }
        } catch (IOException e) {
            LoggerFactory.getLogger(OsThread.class).debug("Cannot lower a thread's priority.", e);
        }
    }

    /** A thread that has ended has 0 in all. */
    private String field(int place) {
        try {
            String stat = Files.readString(directory.resolve("stat"), ISO_8859_1);
            return Splitter.on(' ')
                    .splitToList(stat.substring(stat.lastIndexOf(')') + 2))
                    .get(place);
        } catch (IOException e) {
            return "0";
        }
    }
}
