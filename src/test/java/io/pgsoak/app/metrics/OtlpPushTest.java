package io.pgsoak.app.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.metrics.v1.AggregationTemporality;
import io.opentelemetry.proto.metrics.v1.HistogramDataPoint;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.NumberDataPoint;
import io.opentelemetry.proto.metrics.v1.ResourceMetrics;
import io.pgsoak.config.Config;
import io.pgsoak.config.PushConfig;
import io.pgsoak.diagnosis.Engine;
import io.pgsoak.model.SoakException;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;

class OtlpPushTest {
    private static final int NO_ANSWER = 0;

    private record Push(String path, Headers headers, ResourceMetrics content) {
        Optional<Metric> metric(String name) {
            return content.getScopeMetrics(0).getMetricsList().stream()
                    .filter(metric -> metric.getName().equals("pgsoak." + name))
                    .findFirst();
        }
    }

    private final List<Push> pushes = new CopyOnWriteArrayList<>();
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final List<Logger> loggers = List.of(
            (Logger) LoggerFactory.getLogger("io.micrometer"), (Logger) LoggerFactory.getLogger(OtlpSender.class));
    private final AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
        @Override
        protected void append(ILoggingEvent event) {
            log.add(event.getLevel() + " " + event.getFormattedMessage());
        }
    };
    private final Engine engine = new Engine(Configs.of());
    private HttpServer receiver;
    private Meters meters;

    @BeforeEach
    void listenToTheLog() {
        appender.start();
        for (Logger logger : loggers) {
            logger.addAppender(appender);
            logger.setLevel(Level.INFO);
        }
    }

    @AfterEach
    void stop() throws Exception {
        loggers.forEach(logger -> logger.detachAppender(appender));
        loggers.get(0).setLevel(Level.ERROR);
        if (receiver != null) {
            receiver.stop(0);
        }
        // A last push that nobody waits for would log its failure into the next test.
        Await.until(
                "no push is under way",
                () -> Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> thread.getName().equals("otlp")));
    }

    /** Starts a receiver that answers each push, counted from 0, with a status, and pushes to it. */
    private OtlpPush pushTo(Duration interval, IntUnaryOperator statuses) throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            int status = statuses.applyAsInt(pushes.size());
            pushes.add(new Push(
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders(),
                    ExportMetricsServiceRequest.parseFrom(exchange.getRequestBody())
                            .getResourceMetrics(0)));
            if (status != NO_ANSWER) {
                exchange.sendResponseHeaders(status, -1);
                exchange.close();
            }
        });
        receiver.start();
        URI url = URI.create(
                "http://me:hunter2@127.0.0.1:" + receiver.getAddress().getPort() + "/hunter2?key=hunter2");
        OtlpPush push = new OtlpPush(url, new PushConfig(url, Map.of("X-Api-Key", "hunter2"), interval, false), 8080);
        meters = new Meters(push.registry());
        return push;
    }

    private void tick(int second, int transactions) {
        meters.advanced(
                engine.advance(List.of(Simulation.tick(Simulation.START.plusSeconds(second), transactions, 2000))),
                engine.status(),
                true);
    }

    private Push last() {
        return pushes.get(pushes.size() - 1);
    }

    @Test
    void theReceiverGetsWhatPrometheusDoesAndTheFinalTotals() throws Exception {
        try (OtlpPush unused = pushTo(Duration.ofMillis(200), number -> 200)) {
            tick(0, 30);
            int before = pushes.size();
            Await.until("two more pushes have come", () -> pushes.size() > before + 1);
            assertThat(last().path).isEqualTo("/hunter2/v1/metrics?key=hunter2");
            assertThat(last().headers)
                    .containsEntry("X-api-key", List.of("hunter2"))
                    .containsEntry("Authorization", List.of("Basic bWU6aHVudGVyMg=="))
                    .containsEntry("Content-type", List.of("application/x-protobuf"));
            assertThat(last().content.getResource().toString()).contains("\"pgsoak\"", ":8080\"");
            assertThat(last().metric("throughput_tps")
                            .orElseThrow()
                            .getGauge()
                            .getDataPoints(0)
                            .getAsDouble())
                    .isEqualTo(30);
            assertThat(meters.scrape()).contains("pgsoak_throughput_tps 30.0");
            tick(1, 12);
            meters.loadEnded();
        }
        Await.until("the levels are gone", () -> last().metric("throughput_tps").isEmpty());
        Metric transactions = last().metric("transactions").orElseThrow();
        assertThat(transactions.getSum().getAggregationTemporality())
                .isEqualTo(AggregationTemporality.AGGREGATION_TEMPORALITY_CUMULATIVE);
        assertThat(transactions.getSum().getDataPointsList().stream()
                        .mapToDouble(NumberDataPoint::getAsDouble)
                        .sum())
                .isEqualTo(42);
        HistogramDataPoint latency = last().metric("transaction_latency_seconds")
                .orElseThrow()
                .getHistogram()
                .getDataPoints(0);
        assertThat(latency.getBucketCounts(latency.getExplicitBoundsList().indexOf(0.0025)))
                .isEqualTo(42);
    }

    @Test
    void aReceiverThatKeepsFailingCostsOneWarningAndNoSecret() throws Exception {
        try (OtlpPush unused = pushTo(Duration.ofMillis(50), number -> number % 3 == 2 ? 200 : 503)) {
            Await.until("it has failed and recovered thrice", () -> pushes.size() > 9);
        }
        assertThat(log)
                .noneMatch(line -> line.contains("hunter2") || line.contains("127.0.0.1"))
                .filteredOn(line -> !line.startsWith("INFO Publishing"))
                .containsExactly(
                        "WARN Cannot push the metrics to otlp.url: HTTP 503. pgsoak keeps trying.",
                        "INFO The metrics reach otlp.url again.");
    }

    @Test
    void aReceiverThatNeverAnswersHoldsUpNeitherTheRunNorItsEnd() throws Exception {
        try (OtlpPush unused = pushTo(Duration.ofMillis(50), number -> NO_ANSWER)) {
            Await.until("a push is under way", () -> !pushes.isEmpty());
            tick(0, 30);
            assertThat(meters.scrape()).contains("pgsoak_throughput_tps 30.0");
        }
        assertThat(pushes).as("the first push, which is still waiting").hasSize(1);
    }

    @Test
    void theSecretsAreInNothingThatIsShownOrStoredAndComeFromTheSettingsOnResume() {
        Config config = Configs.of("otlp.url=http://localhost/hunter2", "otlp.headers.X-Scope.Id=hunter2");
        assertThat(config.masked() + " " + config.push())
                .doesNotContain("hunter2")
                .contains("X-Scope.Id");
        assertThat(config.resuming(config.masked()).push()).isEqualTo(config.push());
        assertThat(new Config(config.masked(), Map.of()).push()).matches(copy -> copy.masked() && copy.url() == null);
        assertThat(Configs.of("otlp.url=${NOT_SET:-}").push().url()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            otlp.url=grpc://hunter2            | does not begin with http://
            otlp.url=http://a b/hunter2        | has a fault at character
            otlp.headers=Authorization=hunter2 | is not a group
            otlp.headers.Key: hunter2=x        | has a name that is not
            otlp.headers.Key=hunter2é          | a value for Key that is not one line
            otlp.headers.Host=hunter2          | Host, which pgsoak sets itself
            otlp.interval=2h                   | from 1s to 1h
            """)
    void aWrongSettingIsExplainedAndNotShown(String assignment, String expected) {
        assertThatThrownBy(() -> Configs.of(assignment))
                .isInstanceOfSatisfying(
                        SoakException.class,
                        error -> assertThat(error.problem() + error.hint())
                                .contains(expected)
                                .doesNotContain("hunter2"));
    }
}
