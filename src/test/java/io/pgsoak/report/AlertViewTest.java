package io.pgsoak.report;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.Severity;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class AlertViewTest {
    private static final Instant END = Instant.EPOCH.plusSeconds(60);
    private static final Alert HELD = fired(AlertName.HORIZON_HELD);
    private static final Alert BEHIND = fired(AlertName.VACUUM_BEHIND).under(HELD.id());
    private static final Alert BLOAT = fired(AlertName.BLOAT_GROWING).under(BEHIND.id());

    private static Alert fired(AlertName name) {
        return Alert.fired(name, "t", new Diagnosis(Severity.PROBLEM, Cause.COST_THROTTLED, "", ""), Instant.EPOCH);
    }

    private static List<Alert.Id> roots(Alert... alerts) {
        return AlertView.all(List.of(alerts)).stream().map(AlertView::root).toList();
    }

    @Test
    void aChainIsOneFinding() {
        assertThat(roots(HELD, BEHIND, BLOAT.resolved(END))).containsExactly(null, HELD.id(), HELD.id());
        assertThat(roots(HELD.resolved(END), BEHIND.resolved(END), BLOAT.resolved(END)))
                .containsExactly(null, HELD.id(), HELD.id());
    }

    @Test
    void whatStillFiresIsNotHiddenUnderWhatIsOver() {
        assertThat(roots(HELD.resolved(END), BEHIND, BLOAT)).containsExactly(null, null, BEHIND.id());
    }
}
