package io.pgsoak.diagnosis.detect;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.diagnosis.projection.Observations;
import io.pgsoak.diagnosis.projection.RunModel;
import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.Severity;
import io.pgsoak.model.Tick;
import io.pgsoak.testing.Configs;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlertStateMachineTest {
    /**
     * Each letter is a second's answer: fault, clear or unknown. Firing takes 2 s of fault, and resolving 3 s of clear, or twice that for an alert that came back soon.
     */
    @ParameterizedTest
    @CsvSource({
        "ffcffc,     ......",
        "fffcc,      ..FFF",
        "fffccccc,   ..FFFF..",
        "fffccfcccc, ..FFFFFFF.",
        "ff?ff,      .....",
        "fff???????, ..FFFFFFFF",
        "fffccc?ccc, ..FFFFFFFF",
        "fffccccfffcccccccc, ..FFFF...FFFFFFF.."
    })
    void answersInAlertsOut(String answers, String expected) {
        Diagnosis fault = new Diagnosis(Severity.PROBLEM, Cause.UNKNOWN, "evidence", "advice");
        AlertStateMachine lifecycle = new AlertStateMachine(
                new Detector(
                        AlertName.VACUUM_BEHIND,
                        window -> new Detector.Timing(
                                Duration.ofSeconds(1), Duration.ofSeconds(2), Duration.ofSeconds(3), true)) {
                    @Override
                    public List<Finding> evaluate(DetectorContext context) {
                        char answer = answers.charAt((int) context.now().getEpochSecond());
                        return answer == '?' ? List.of() : List.of(new Finding("t", answer == 'f' ? fault : null));
                    }
                },
                Duration.ZERO,
                List.of());
        StringBuilder states = new StringBuilder();
        for (int second = 0; second < answers.length(); second++) {
            Instant now = Instant.ofEpochSecond(second);
            lifecycle.advance(
                    new DetectorContext(
                            new Tick.Watched(now, 0, 0),
                            now,
                            Instant.EPOCH,
                            null,
                            null,
                            new RecentHistory(Duration.ZERO),
                            new RunTrend(Duration.ZERO),
                            new RunModel(new Observations(), Duration.ZERO),
                            Configs.of(),
                            new AlertEvaluator(Duration.ZERO, List.of(), List.of())),
                    change -> {});
            states.append(lifecycle.firing().isEmpty() ? '.' : 'F');
        }
        assertThat(states).hasToString(expected);
    }
}
