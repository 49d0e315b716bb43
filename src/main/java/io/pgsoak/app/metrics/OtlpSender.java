package io.pgsoak.app.metrics;

import io.micrometer.registry.otlp.OtlpMetricsSender;
import io.pgsoak.run.notify.DeliveryResult;
import io.pgsoak.run.notify.HttpReceiver;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Posts what Micrometer has encoded. Micrometer's own sender would log the URL, and a stack trace for each failure. */
final class OtlpSender implements OtlpMetricsSender {
    private static final Logger LOG = LoggerFactory.getLogger(OtlpSender.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Duration BETWEEN_WARNINGS = Duration.ofHours(1);

    private final HttpReceiver endpoint;
    private final Map<String, String> headers;
    private volatile boolean failing;
    private boolean warned;
    private long nextWarningNanos = System.nanoTime();

    OtlpSender(URI url, Map<String, String> headers) {
        endpoint = new HttpReceiver(HttpReceiver.client(TIMEOUT), url, "/v1/metrics", TIMEOUT);
        this.headers = new HashMap<>(headers);
        this.headers.put("Content-Type", "application/x-protobuf");
    }

    @Override
    public synchronized void send(Request request) throws InterruptedException {
        DeliveryResult outcome = endpoint.post(request.getMetricsData(), headers);
        failing = outcome.kind() != DeliveryResult.Kind.DELIVERED;
        if (failing && System.nanoTime() - nextWarningNanos >= 0) {
            LOG.warn("Cannot push the metrics to otlp.url: {}. pgsoak keeps trying.", outcome.reason());
            warned = true;
            nextWarningNanos = System.nanoTime() + BETWEEN_WARNINGS.toNanos();
        } else if (!failing && warned) {
            LOG.info("The metrics reach otlp.url again.");
            warned = false;
        }
    }

    boolean isFailing() {
        return failing;
    }
}
