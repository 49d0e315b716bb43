package io.pgsoak.run.notify;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.store.Outbox;
import io.pgsoak.store.OutboxMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one receiver's messages out of the outbox, in order, on a thread of its own. */
final class OutboxSender implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(OutboxSender.class);
    /** A receiver that is being deployed may refuse for a moment what it will want. */
    private static final int MAX_REJECTIONS = 3;

    private final String name;
    private final String key;
    private final PayloadFormat form;
    private final HttpReceiver endpoint;
    private final Outbox outbox;
    private final RetryPolicy retryPolicy;
    private final CountDownLatch hurry = new CountDownLatch(1);
    private int failures;
    private int rejections;
    private long rejectedNumber;
    private long reminderDueNanos = System.nanoTime();
    private String lastError = "";

    OutboxSender(
            String name,
            String key,
            PayloadFormat form,
            HttpReceiver endpoint,
            Outbox outbox,
            RetryPolicy retryPolicy) {
        this.name = name;
        this.key = key;
        this.form = form;
        this.endpoint = endpoint;
        this.outbox = outbox;
        this.retryPolicy = retryPolicy;
    }

    String name() {
        return name;
    }

    int waiting() {
        return outbox.waiting(key);
    }

    /** The process is about to end: pauses are short from now on, unless the receiver asked for them. */
    void hurry() {
        hurry.countDown();
    }

    @Override
    public void run() {
        try {
            while (true) {
                try {
                    step();
                } catch (RuntimeException e) {
                    pause(DeliveryResult.failed(
                            e instanceof SoakException known
                                    ? known.problem()
                                    : e.getClass().getName()));
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void step() throws InterruptedException {
        long seen = outbox.version();
        Optional<OutboxMessage> next = outbox.first(key);
        if (next.isEmpty()) {
            remind();
            long untilDue = reminderDueNanos - System.nanoTime();
            outbox.awaitChange(seen, untilDue > 0 ? Duration.ofNanos(untilDue) : retryPolicy.reminder());
        } else if (!trim()) {
            deliver(next.get());
        }
    }

    private boolean trim() {
        int dropped = outbox.trim(key);
        if (dropped > 0) {
            LOG.warn(
                    "Dropped {} for {}: the outbox keeps its newest {}, for {}.",
                    Format.count(dropped, "message"),
                    name,
                    Format.number(Outbox.MAX_MESSAGES),
                    Format.duration(Outbox.OLDEST));
        }
        return dropped > 0;
    }

    private void deliver(OutboxMessage message) throws InterruptedException {
        DeliveryResult outcome = endpoint.post(form.of(message, Instant.now()));
        if (outcome.kind() == DeliveryResult.Kind.REJECTED) {
            rejections = message.number() == rejectedNumber ? rejections + 1 : 1;
            rejectedNumber = message.number();
        }
        if (outcome.kind() == DeliveryResult.Kind.DELIVERED) {
            outbox.remove(message);
            recovered();
        } else if (outcome.kind() == DeliveryResult.Kind.REJECTED && rejections >= MAX_REJECTIONS) {
            outbox.remove(message);
            failures = 0;
            LOG.warn(
                    "Dropped the message on {}: {} rejects it ({}). Check the URL and its credentials.",
                    message.change().alert().title(),
                    name,
                    outcome.reason());
        } else {
            pause(outcome);
        }
    }

    /** Only with an empty outbox, so that no reminder overtakes a message. */
    private void remind() throws InterruptedException {
        if (System.nanoTime() - reminderDueNanos < 0) {
            return;
        }
        Optional<JsonNode> reminder = form.reminder(outbox::firing, Instant.now());
        if (reminder.isPresent()) {
            DeliveryResult outcome = endpoint.post(reminder.get());
            reminderDueNanos = System.nanoTime() + retryPolicy.reminder().toNanos();
            if (outcome.kind() == DeliveryResult.Kind.DELIVERED) {
                recovered();
            } else {
                pause(outcome);
            }
        }
    }

    private void recovered() {
        if (!lastError.isEmpty()) {
            LOG.info("Alerts reach {} again.", name);
        }
        lastError = "";
        failures = 0;
    }

    private void pause(DeliveryResult outcome) throws InterruptedException {
        if (!outcome.reason().equals(lastError)) {
            lastError = outcome.reason();
            LOG.warn("Cannot send an alert to {} ({}). It will be tried again.", name, lastError);
        }
        failures = Math.min(failures, Short.MAX_VALUE) + 1;
        long least =
                Math.max(outcome.retryAfter().toMillis(), retryPolicy.pause(1).toMillis());
        Thread.sleep(least);
        boolean unused = hurry.await(retryPolicy.pause(failures).toMillis() - least, TimeUnit.MILLISECONDS);
    }
}
