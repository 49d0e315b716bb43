package io.pgsoak.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.config.Config;
import io.pgsoak.detect.verdict.Verdict;
import io.pgsoak.engine.Engine;
import io.pgsoak.engine.Output;
import io.pgsoak.history.Course;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.Resolution;
import io.pgsoak.model.Event;
import io.pgsoak.model.Input;
import io.pgsoak.model.Run;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Severity;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A real, healthy soak of two hours at 200 tps, with a restart of the server and a {@code kill -9} of pgsoak. */
class ReplayTest {
    private final Config config = Configs.of("workload.duration=2h", "workload.rate=200");
    private final FrameSum totals = new FrameSum();
    private final Course course = new Course(config.alerts().window());
    private final Map<Alert.Id, Alert> alerts = new LinkedHashMap<>();
    private final List<Event> events = new ArrayList<>();

    private Verdict replay(RecordedRun.Doctoring doctoring) throws IOException {
        Engine engine = new Engine(config);
        try (InputStream file = ReplayTest.class.getResourceAsStream("healthy-soak.tsv.xz")) {
            for (Input input : new RecordedRun(file, doctoring).inputs()) {
                Output output = engine.advance(List.of(input));
                output.frames().stream()
                        .filter(frame -> frame.resolution() == Resolution.RAW)
                        .forEach(frame -> {
                            totals.add(frame);
                            course.add(frame);
                        });
                output.alerts().forEach(change -> alerts.put(change.alert().id(), change.alert()));
                events.addAll(output.events());
            }
        }
        assertThat(events).noneMatch(event -> event.kind() == Event.Kind.UNAVAILABLE);
        Run run = new Run(
                Simulation.ID,
                Simulation.START,
                new Run.Setup("", "", "", config.load().duration(), false, "{}", "{}"),
                null);
        return Verdict.of(
                new Verdict.Evidence(run, config.terms(), totals, course, List.copyOf(alerts.values()), List.of(), 0));
    }

    @Test
    void itIsSustainableAndHasNoProblemButItsOutage() throws IOException {
        Verdict verdict = replay((key, second, value) -> value);

        assertThat(verdict.answer()).as(verdict.reason()).isEqualTo(Verdict.Answer.SUSTAINABLE);
        assertThat(alerts.values())
                .filteredOn(alert -> alert.diagnosis().severity() == Severity.PROBLEM)
                .allMatch(alert -> alert.name() == AlertName.TARGET_DOWN);
        assertThat(events)
                .filteredOn(event -> event.kind() == Event.Kind.OUTAGE)
                .hasSize(1);
    }

    @Test
    void faultsThatAreWrittenIntoItAreFound() throws IOException {
        Verdict verdict = replay((key, second, value) -> switch (key.metric()) {
            case THROUGHPUT_TPS -> second > 1000 ? 0.8 * value : value;
            case AUTOVACUUMS, VACUUM_RUNNING -> 0;
            case DEAD_ROWS -> value + 100.0 * (double) second;
            case LARGEST_BACKEND_MEMORY_BYTES -> value + 100e3 * (double) second;
            default -> value;
        });

        assertThat(verdict.answer()).isEqualTo(Verdict.Answer.UNSUSTAINABLE);
        assertThat(alerts.values())
                .extracting(Alert::name)
                .contains(AlertName.RATE_NOT_MET, AlertName.VACUUM_BEHIND, AlertName.MEMORY_GROWING);
    }
}
