package io.pgsoak.postgres.server;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.model.Format;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks after a private server during a run: it starts it again when it has died, and keeps its log short. */
public final class ServerSupervisor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ServerSupervisor.class);
    private static final Duration POLL = Duration.ofMillis(500);
    private static final Duration MAX_PAUSE = Duration.ofSeconds(8);

    /** After an orderly shutdown, so as not to get in the way of someone's {@code pg_ctl restart}. */
    private static final int POLLS_OF_GRACE = 20;

    private static final int POLLS_A_ROTATION = 20;
    private static final long MAX_LOG_BYTES = 64 << 20;

    private final PrivateServer server;
    private final Consumer<String> restarted;
    private final Thread thread = new Thread(this::keep, "server-supervisor");

    /** Takes someone to tell, in a sentence, of each restart. */
    public ServerSupervisor(PrivateServer server, Consumer<String> restarted) {
        this.server = server;
        this.restarted = restarted;
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        thread.interrupt();
        Uninterruptibles.joinUninterruptibly(thread, MAX_PAUSE);
    }

    private void keep() {
        Duration pause = POLL;
        String lastError = "";
        int stoppedPolls = 0;
        try {
            for (long poll = 1; ; poll++) {
                Thread.sleep(pause.toMillis());
                try {
                    PrivateServer.State state = server.state();
                    stoppedPolls = state == PrivateServer.State.RUNNING ? 0 : stoppedPolls + 1;
                    if (state == PrivateServer.State.CRASHED || stoppedPolls > POLLS_OF_GRACE) {
                        stoppedPolls = POLLS_OF_GRACE;
                        server.control().start();
                        restarted.accept("The private server had "
                                + (state == PrivateServer.State.CRASHED ? "died" : "stopped")
                                + ", and pgsoak has started it again.");
                    } else if (state == PrivateServer.State.RUNNING && poll % POLLS_A_ROTATION == 0) {
                        server.control().rotateLog(MAX_LOG_BYTES);
                    }
                    pause = POLL;
                    lastError = "";
                } catch (IOException | RuntimeException e) {
                    String trouble = String.valueOf(e.getMessage());
                    if (lastError.isEmpty() && !Thread.currentThread().isInterrupted()) {
                        LOG.warn("{} pgsoak keeps trying.", Format.oneLine(trouble));
                    }
                    lastError = trouble;
                    pause = Collections.min(List.of(pause.multipliedBy(2), MAX_PAUSE));
                }
            }
        } catch (InterruptedException e) {
            LOG.debug("The private server is no longer kept.");
        }
    }
}
