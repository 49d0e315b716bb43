package io.pgsoak.run.notify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertChange;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.Run;
import io.pgsoak.model.Severity;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.Json;
import io.pgsoak.store.Outbox;
import io.pgsoak.store.RunWriter;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Configs;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NotifierTest {
    private static final Instant AT = Instant.parse("2026-03-04T10:00:00Z");
    private static final Duration LONG = Duration.ofMinutes(1);
    private static final Duration MOMENT = Duration.ofMillis(20);
    private static final RetryPolicy QUICK = new RetryPolicy(MOMENT, MOMENT, LONG, LONG, LONG);
    private static final Alert HELD = Alert.fired(
            AlertName.HORIZON_HELD,
            "pid 42",
            new Diagnosis(Severity.NOTICE, Cause.OPEN_TRANSACTION, "<!channel> & @here hold it.", "End it."),
            AT);
    private static final Alert WORSE =
            HELD.with(new Diagnosis(Severity.PROBLEM, Cause.OPEN_TRANSACTION, "Longer.", "End it."));
    private static final Alert FOLLOWER =
            Alert.fired(AlertName.VACUUM_BEHIND, "stock", HELD.diagnosis(), AT).under(HELD.id());

    @TempDir
    Path directory;

    private Store store;

    @BeforeEach
    void createRun() {
        store = Store.open(directory.resolve("history.db"));
        store.create(new Run("r", AT, new Run.Setup("db1:5432/test", "18", "w", null, false, "{}", "{}"), null));
    }

    @Test
    void eachKindOfReceiverHearsTheStoryInItsOwnForm() throws Exception {
        try (Receiver hook = Receiver.answering(200);
                Receiver slack = Receiver.answering(200);
                Receiver manager = Receiver.answering(200)) {
            try (Notifier notifier = notifier(
                    QUICK,
                    "alerts.webhook=" + hook.url().replace("//", "//me:p%40s+s@") + "/in?key=1",
                    "alerts.slack=" + slack.url(),
                    "alerts.alertmanager=" + manager.url() + "/")) {
                write(
                        notifier.store(),
                        change(null, HELD),
                        change(null, FOLLOWER),
                        change(HELD, HELD),
                        change(HELD, WORSE),
                        change(FOLLOWER, FOLLOWER.resolved(AT.plusSeconds(90))),
                        change(WORSE, WORSE.resolved(AT.plusSeconds(90))));
            }

            List<JsonNode> bodies =
                    hook.requests().stream().map(Receiver.Request::body).toList();
            assertThat(bodies)
                    .map(body -> body.get("change").asText() + " "
                            + body.get("subject").asText())
                    .containsExactly(
                            "fired pid 42", "fired stock", "changed pid 42", "resolved stock", "resolved pid 42");
            assertThat(bodies).map(body -> body.get("id")).doesNotHaveDuplicates();
            assertThat(bodies.get(1).properties())
                    .containsAll(Json.read(Json.write(AlertView.of(FOLLOWER))).properties());
            assertThat(bodies.get(1).get("run").asText()).isEqualTo("r");
            assertThat(hook.requests().get(0).path()).isEqualTo("/in?key=1");
            assertThat(hook.requests().get(0).authorization()).isEqualTo("Basic bWU6cEBzK3M=");

            assertThat(headlines(slack))
                    .containsExactly(
                            "Firing: Vacuum held back by pid 42 (a transaction left open) [notice, horizon_held]",
                            "Changed: Vacuum held back by pid 42 (a transaction left open) [problem, horizon_held]",
                            "Resolved: Vacuum held back by pid 42 (a transaction left open), after 1m30s");
            assertThat(slack.requests().get(0).body().get("text").asText())
                    .contains("&lt;!channel&gt; &amp; @")
                    .doesNotContain("@here");

            List<Receiver.Request> posts = manager.requests();
            assertThat(posts).hasSize(5).allMatch(post -> post.path().equals("/api/v2/alerts"));
            assertThat(posts.get(1).body().at("/0/annotations/root").asText()).isEqualTo("horizon_held");
            JsonNode changed = posts.get(2).body();
            assertThat(changed.at("/0/labels")).isEqualTo(posts.get(0).body().at("/0/labels"));
            assertThat(changed.at("/0/endsAt").asText()).isEqualTo("2026-03-04T10:01:30Z");
            assertThat(changed.at("/1/labels/severity").asText()).isEqualTo("problem");
            assertThat(Instant.parse(changed.at("/1/endsAt").asText())).isAfter(Instant.now());
            assertThat(posts.get(4).body().at("/0/labels")).isEqualTo(changed.at("/1/labels"));
            assertThat(posts.get(4).body().at("/0/endsAt").asText()).isEqualTo("2026-03-04T10:01:30Z");
        }
    }

    @Test
    void slackHearsOfAnAlertThatLosesItsRootAndOfTheEndOfOneThatGainsOne() throws Exception {
        try (Receiver slack = Receiver.answering(200)) {
            Alert alone = FOLLOWER.under(null);
            try (Notifier notifier = notifier(QUICK, "alerts.slack=" + slack.url())) {
                write(
                        notifier.store(),
                        change(null, FOLLOWER),
                        change(FOLLOWER, alone),
                        change(alone, FOLLOWER),
                        change(FOLLOWER, FOLLOWER.resolved(AT.plusSeconds(90))));
            }
            assertThat(headlines(slack))
                    .map(line -> line.substring(0, line.indexOf(':')))
                    .containsExactly("Firing", "Resolved");
        }
    }

    @Test
    void alertmanagerIsRemindedOfWhatStillFires() throws Exception {
        try (Receiver manager = Receiver.answering(200)) {
            write(store, change(null, HELD), change(null, FOLLOWER.resolved(AT)));
            try (Notifier notifier = notifier(
                    new RetryPolicy(MOMENT, MOMENT, LONG, MOMENT, LONG), "alerts.alertmanager=" + manager.url())) {
                write(notifier.store());
                assertThat(manager.await(3))
                        .allSatisfy(post -> assertThat(post.body().findValuesAsText("alertname"))
                                .containsExactly("horizon_held"));
            }
        }
    }

    @Test
    void failuresAreRetriedInOrderAndRejectionsAreNotForEver() throws Exception {
        try (Receiver flaky = Receiver.answering(500, 503, 408, 429, 200);
                Receiver picky = Receiver.answering(400, 400, 400, 200);
                Receiver moved = new Receiver((number, exchange) -> {
                    exchange.getResponseHeaders().add("Location", flaky.url());
                    exchange.sendResponseHeaders(307, -1);
                })) {
            try (Notifier notifier = notifier(QUICK, webhooks(flaky, picky, moved))) {
                write(notifier.store(), change(null, HELD), change(HELD, WORSE));
            }
            assertThat(changes(flaky)).containsExactly("fired", "fired", "fired", "fired", "fired", "changed");
            assertThat(flaky.requests().get(4).body())
                    .isEqualTo(flaky.requests().get(0).body());
            assertThat(changes(picky)).containsExactly("fired", "fired", "fired", "changed");
            assertThat(changes(moved)).hasSize(6);
        }
    }

    @Test
    void retryAfterIsHonoured() throws Exception {
        try (Receiver busy = new Receiver((number, exchange) -> {
            exchange.getResponseHeaders().add("Retry-After", "1");
            exchange.sendResponseHeaders(number == 0 ? 429 : 200, -1);
        })) {
            try (Notifier notifier = notifier(QUICK, webhooks(busy))) {
                write(notifier.store(), change(null, HELD));
            }
            assertThat(busy.requests().get(1).nanos() - busy.requests().get(0).nanos())
                    .isGreaterThan(990_000_000);
        }
    }

    @Test
    void aSilentOrEndlessAnswerHoldsUpNobody() throws Exception {
        try (Receiver silent = new Receiver((number, exchange) -> Thread.sleep(Long.MAX_VALUE));
                Receiver endless = new Receiver((number, exchange) -> {
                    exchange.sendResponseHeaders(200, 0);
                    while (true) {
                        exchange.getResponseBody().write(new byte[8192]);
                    }
                })) {
            try (Notifier notifier =
                    notifier(new RetryPolicy(MOMENT, MOMENT, LONG, LONG, MOMENT), webhooks(silent, endless))) {
                write(notifier.store(), change(null, HELD), change(HELD, WORSE));
                endless.await(2);
                assertThat(changes(endless)).containsExactly("fired", "changed");
                assertThat(silent.await(1)).hasSize(1);
            }
            try (Notifier impatient =
                    notifier(new RetryPolicy(MOMENT, MOMENT, MOMENT.multipliedBy(5), LONG, MOMENT), webhooks(silent))) {
                silent.await(3);
                assertThat(changes(silent)).containsOnly("fired");
            }
        }
    }

    @Test
    void whatCouldNotBeSentLeavesAfterARestart() throws Exception {
        AtomicInteger status = new AtomicInteger(503);
        try (Receiver hook = new Receiver((number, exchange) -> exchange.sendResponseHeaders(status.get(), -1))) {
            try (Notifier notifier = notifier(new RetryPolicy(LONG, LONG, LONG, LONG, MOMENT), webhooks(hook))) {
                write(notifier.store(), change(null, HELD), change(HELD, WORSE));
                hook.await(1);
            }
            status.set(200);
            store = Store.open(directory.resolve("history.db"));
            notifier(QUICK).close();
            notifier(QUICK, webhooks(hook)).close();
            assertThat(changes(hook)).containsExactly("fired", "fired", "changed");
        }
    }

    @Test
    void theOutboxIsBoundedInSizeAndAge() {
        List<Outbox.Address> addresses = List.of(new Outbox.Address("a", false), new Outbox.Address("b", false));
        Store sending = store.sendingTo(addresses, Clock.fixed(AT, ZoneOffset.UTC));
        write(
                sending,
                IntStream.range(0, Outbox.MAX_MESSAGES + 5)
                        .mapToObj(i -> change(null, Alert.fired(HELD.name(), "pid " + i, HELD.diagnosis(), AT)))
                        .toArray(AlertChange[]::new));
        assertThat(sending.outbox().trim("a")).isEqualTo(5);
        assertThat(sending.outbox().first("a").orElseThrow().change().alert().subject())
                .isEqualTo("pid 5");

        Outbox later = store.sendingTo(
                        addresses.subList(0, 1),
                        Clock.fixed(AT.plus(Outbox.OLDEST).plusSeconds(1), ZoneOffset.UTC))
                .outbox();
        assertThat(later.trim("a")).isEqualTo(Outbox.MAX_MESSAGES);
        assertThat(later.waiting("b")).as("no longer configured").isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "hooks.example/s3cret",
                "ftp://h/s3cret",
                "https://h/a s3cret",
                "https://s3cret@@/x",
                "http://h:99999/s3cret"
            })
    void aWrongUrlIsRefusedWithoutBeingShown(String url) {
        assertThatThrownBy(() -> Configs.of("alerts.slack=" + url))
                .hasMessageStartingWith("The URL in alerts.slack ")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void urlsAreMaskedWhereverSettingsAreShown() {
        Config config = Configs.of(
                "alerts.slack=https://s3cret.example/s3cret", "alerts.webhook=[http://a/s3cret, http://b/s3cret]");
        assertThat(config.notifications().receivers()).hasSize(3);
        assertThat(config.masked() + " " + config.notifications()).doesNotContain("s3cret");
        assertThat(new Config(config.masked(), Map.of()).notifications().masked())
                .hasSize(3);
        for (String slip : List.of("alerts=https://h/s3cret", "https://h/s3cret", "alerts.slak=https://h/s3cret")) {
            assertThatThrownBy(() -> Configs.of(slip))
                    .isInstanceOf(SoakException.class)
                    .hasMessageNotContaining("s3cret");
        }
    }

    private Notifier notifier(RetryPolicy pace, String... settings) {
        return new Notifier(Configs.of(settings).notifications(), store, Json.styled(new ObjectMapper()), pace);
    }

    private static String webhooks(Receiver... receivers) {
        return "alerts.webhook=" + Arrays.stream(receivers).map(Receiver::url).toList();
    }

    private static AlertChange change(Alert before, Alert after) {
        return AlertChange.between(before, after, AT.plusSeconds(90));
    }

    private static void write(Store store, AlertChange... changes) {
        try (RunWriter writer = store.writer("r")) {
            writer.append(List.of(new EngineOutput(List.of(), List.of(changes), List.of())));
        }
    }

    private static List<String> changes(Receiver receiver) {
        return receiver.requests().stream()
                .map(request -> request.body().get("change").asText())
                .toList();
    }

    private static List<String> headlines(Receiver slack) {
        return slack.requests().stream()
                .map(request ->
                        request.body().get("text").asText().lines().findFirst().orElseThrow())
                .toList();
    }
}
