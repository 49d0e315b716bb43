package io.pgsoak.experiment.drill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.model.SoakException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class DrillSelectionTest {
    private static final List<DrillLoad.Source> TPCC = List.of(DrillLoad.Source.TPCC);

    @Test
    void allUnderPgbenchLeavesOutWhatIsAboutTpcc() {
        List<Drill> drills = DrillSelection.of(List.of("all", "low-rate"), List.of(DrillLoad.Source.PGBENCH), false);

        assertThat(drills)
                .hasSize(Drills.all().size() - 1)
                .allMatch(drill -> drill.drillLoad().source() == DrillLoad.Source.PGBENCH);
        assertThat(drills)
                .extracting(Drill::name)
                .doesNotContain("standard-growth")
                .doesNotHaveDuplicates();
    }

    @Test
    void aUsersServerGetsOnlyDrillsThatNeedNoSettingOfIt() {
        assertThat(DrillSelection.of(List.of("all"), TPCC, true))
                .isNotEmpty()
                .allMatch(drill -> drill.fault().settings().isEmpty());
        assertThatThrownBy(() -> DrillSelection.of(List.of("frozen-server"), TPCC, true))
                .hasMessageContaining("private server only: it stops the server's processes");
    }

    @Test
    void aMisspeltNameGetsTheNearest() {
        assertThatThrownBy(() -> DrillSelection.of(List.of("held-snapshto"), TPCC, false))
                .isInstanceOfSatisfying(
                        SoakException.class, error -> assertThat(error.hint()).contains("Did you mean held-snapshot?"));
    }

    @Test
    void theSeedMovesTheInjectionAndRepeatsIt() {
        Drill drill = Drills.all().get(0);
        Duration window = Duration.ofSeconds(20);

        assertThat(LongStream.range(1, 10).mapToObj(seed -> drill.leadIn(window, seed)))
                .doesNotHaveDuplicates()
                .contains(drill.leadIn(window, 3))
                .allSatisfy(leadIn -> assertThat(leadIn).isBetween(Duration.ofSeconds(25), Duration.ofSeconds(35)));
    }

    @Test
    void theDocsListEveryDrillAsItIs() throws IOException {
        assertThat(Path.of("docs/experiments.md"))
                .content()
                .contains(DrillListing.table().markdown());
    }
}
