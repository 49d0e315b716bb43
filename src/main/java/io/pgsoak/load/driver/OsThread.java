package io.pgsoak.load.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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

    /** Java's own priorities have no effect on Linux. The threads that it starts from then on inherit this one. */
    void lowerPriority(int steps) {
        String wanted = Integer.toString(Math.min(NICEST, niceness() + steps));
        try {
            if (Files.exists(directory)) {
                new ProcessBuilder("renice", wanted, "-p", String.valueOf(directory.getFileName()))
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
