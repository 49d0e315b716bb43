package io.pgsoak.app.metrics;

import com.google.common.util.concurrent.Uninterruptibles;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.registry.otlp.AggregationTemporality;
import io.micrometer.registry.otlp.CompressionMode;
import io.micrometer.registry.otlp.HistogramFlavor;
import io.micrometer.registry.otlp.OtlpConfig;
import io.micrometer.registry.otlp.OtlpMeterRegistry;
import io.pgsoak.config.PushConfig;
import io.pgsoak.os.Threads;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Pushes the meters of its registry to an OpenTelemetry receiver, from a thread of its own. */
public final class OtlpPush implements AutoCloseable {
    private static final Duration LAST_PUSH = Duration.ofSeconds(2);

    private final OtlpSender sender;
    private final OtlpMeterRegistry registry;

    /** Takes the port that pgsoak listens on, which tells it from others on the same host. */
    public OtlpPush(URI url, PushConfig config, int port) {
        sender = new OtlpSender(url, config.headers());
        registry = OtlpMeterRegistry.builder(new Settings(config.interval(), host() + ":" + port))
                .metricsSender(sender)
                .threadFactory(Threads.factory("otlp"))
                .build();
    }

    public MeterRegistry registry() {
        return registry;
    }

    /** Pushes the final totals. It waits briefly for that, and not at all for a receiver that is known to fail. */
    @Override
    public void close() {
        Thread last = Threads.start("otlp", registry::close);
        if (!sender.isFailing()) {
            Uninterruptibles.joinUninterruptibly(last, LAST_PUSH);
        }
    }

    private static String host() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "localhost";
        }
    }

    /** Micrometer logs its URL, so it is never told the real one. What is not set here it would take from OTEL_*. */
    private record Settings(Duration step, String instance) implements OtlpConfig {
        @Override
        public @Nullable String get(String key) {
            return null;
        }

        @Override
        public String url() {
            return "http://otlp.invalid";
        }

        @Override
        public Map<String, String> headers() {
            return Map.of();
        }

        @Override
        public Map<String, String> resourceAttributes() {
            return Map.of("service.name", "pgsoak", "service.instance.id", instance);
        }

        /** Totals, so that a push which is lost loses no count. */
        @Override
        public AggregationTemporality aggregationTemporality() {
            return AggregationTemporality.CUMULATIVE;
        }

        @Override
        public HistogramFlavor histogramFlavor() {
            return HistogramFlavor.EXPLICIT_BUCKET_HISTOGRAM;
        }

        @Override
        public CompressionMode compressionMode() {
            return CompressionMode.NONE;
        }

        @Override
        public TimeUnit baseTimeUnit() {
            return TimeUnit.SECONDS;
        }
    }
}
