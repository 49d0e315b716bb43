package io.pgsoak.run.notify;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Suppliers;
import io.pgsoak.config.NotifyConfig;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Texts;
import io.pgsoak.os.Threads;
import io.pgsoak.store.Outbox;
import io.pgsoak.store.Store;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends alerts to the configured receivers. None of them waits for another, and the run waits for none. */
public final class Notifier implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Notifier.class);
    private static final Duration POLL = Duration.ofMillis(50);

    private final Store store;
    private final RetryPolicy retryPolicy;
    private final List<OutboxSender> senders = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();

    /**
     * Starts on what an earlier process left in the outbox.
     *
     * @param json writes alerts as the summary has them
     */
    public Notifier(NotifyConfig config, Store store, ObjectMapper json, RetryPolicy retryPolicy) {
        this.retryPolicy = retryPolicy;
        this.store = store.sendingTo(
                config.receivers().stream()
                        .map(receiver -> new Outbox.Address(
                                key(receiver), form(receiver, json).findingsOnly()))
                        .toList(),
                steadyClock());
        config.masked().forEach(name -> LOG.warn("{} holds a mask in place of its URL, and gets no alerts.", name));
        Supplier<HttpClient> client = Suppliers.memoize(() -> HttpReceiver.client(retryPolicy.timeout()));
        for (NotifyConfig.Receiver receiver : config.receivers()) {
            PayloadFormat form = form(receiver, json);
            HttpReceiver endpoint = new HttpReceiver(client.get(), receiver.url(), form.path(), retryPolicy.timeout());
            OutboxSender sender =
                    new OutboxSender(receiver.name(), key(receiver), form, endpoint, this.store.outbox(), retryPolicy);
            senders.add(sender);
            threads.add(Threads.start(receiver.name(), sender));
        }
    }

    /** The store through which a run must write for its alerts to go out. */
    public Store store() {
        return store;
    }

    /** Gives what is waiting a few seconds to leave, and says what is left for the next start. */
    @Override
    public void close() {
        senders.forEach(OutboxSender::hurry);
        long deadline = System.nanoTime() + retryPolicy.flush().toNanos();
        try {
            while (System.nanoTime() - deadline < 0 && senders.stream().anyMatch(sender -> sender.waiting() > 0)) {
                Thread.sleep(POLL.toMillis());
            }
            threads.forEach(Thread::interrupt);
            for (Thread thread : threads) {
                thread.join(POLL.toMillis());
            }
            senders.forEach(Notifier::sayWhatIsLeft);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (SoakException e) {
            LOG.warn("Some alerts may not have been sent. {}", e.problem());
        } finally {
            threads.forEach(Thread::interrupt);
        }
    }

    private static void sayWhatIsLeft(OutboxSender sender) {
        int left = sender.waiting();
        if (left > 0) {
            LOG.warn(
                    "Not sent to {}: {}. The next 'run' or 'server' in this data directory tries again, if it starts within {}.",
                    sender.name(),
                    Format.count(left, "message"),
                    Format.duration(Outbox.OLDEST));
        }
    }

    private static PayloadFormat form(NotifyConfig.Receiver receiver, ObjectMapper json) {
        return switch (receiver.kind()) {
            case WEBHOOK -> new WebhookFormat(json);
            case SLACK -> new SlackFormat();
            case ALERTMANAGER -> new AlertmanagerFormat();
        };
    }

    private static String key(NotifyConfig.Receiver receiver) {
        return Texts.sha256(receiver.kind().label() + " " + receiver.url());
    }

    /** A step of the wall clock must not make waiting messages too old. */
    private static InstantSource steadyClock() {
        Instant start = Instant.now();
        long startNanoTime = System.nanoTime();
        return () -> start.plusNanos(System.nanoTime() - startNanoTime);
    }
}
