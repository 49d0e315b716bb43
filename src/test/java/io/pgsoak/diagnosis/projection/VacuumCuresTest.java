package io.pgsoak.diagnosis.projection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.base.Splitter;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.SettingAccess;
import io.pgsoak.model.SettingChange;
import io.pgsoak.model.Severity;
import io.pgsoak.report.Projections;
import io.pgsoak.testing.SimulatedShop;
import io.pgsoak.testing.Simulation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Five minutes of a simulated server, in which no alert fires yet, so that the model alone finds the fault. */
class VacuumCuresTest {
    private static final double MONTH = 30 * 86_400;

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                          | ''                                                          | ''
            autovacuum_vacuum_cost_delay=20ms                           | ''                                                          | ''
            autovacuum=off                                              | ''                                                          | autovacuum
            ''                                                          | autovacuum_enabled=false                                    | autovacuum_enabled of shop.accounts
            autovacuum_vacuum_scale_factor=100                          | ''                                                          | autovacuum_vacuum_scale_factor
            ''                                                          | autovacuum_vacuum_threshold=50000000                        | autovacuum_vacuum_threshold of shop.accounts
            autovacuum_naptime=1d                                       | ''                                                          | autovacuum_naptime
            autovacuum_vacuum_cost_limit=1,autovacuum_vacuum_cost_delay=100ms | ''                                                    | autovacuum_vacuum_cost_limit
            autovacuum=off | autovacuum_vacuum_cost_limit=1,autovacuum_vacuum_cost_delay=100 | autovacuum,autovacuum_vacuum_cost_limit of shop.accounts
            """)
    void theChangesCureTheLoadAndEachIsNeeded(String settings, String options, String expected) throws IOException {
        Projector run = run(settings, options, 100);

        List<SettingChange> changes = propose(run, SettingAccess.SUPERUSER);

        assertThat(changes)
                .extracting(SettingChange::subject)
                .isEqualTo(Splitter.on(',').omitEmptyStrings().splitToList(expected));
        assertThat(fallsBehind(run, changes)).isFalse();
        for (SettingChange dropped : changes) {
            assertThat(fallsBehind(
                            run,
                            changes.stream()
                                    .filter(other -> !other.equals(dropped))
                                    .toList()))
                    .as("without " + dropped.subject())
                    .isTrue();
        }
    }

    @Test
    void theCostLimitGrowsWithTheLoad() throws IOException {
        String throttled = "autovacuum_vacuum_cost_limit=1,autovacuum_vacuum_cost_delay=100ms";

        SettingChange light =
                propose(run(throttled, "", 100), SettingAccess.SUPERUSER).get(0);
        SettingChange heavy =
                propose(run(throttled, "", 400), SettingAccess.SUPERUSER).get(0);

        assertThat(Double.parseDouble(heavy.to())).isGreaterThan(1.5 * Double.parseDouble(light.to()));
    }

    @Test
    void aRoleWithoutAlterSystemGetsTheTablesOption() throws IOException {
        Projector run = run("autovacuum_vacuum_scale_factor=100", "", 100);

        List<SettingChange> changes = propose(run, new SettingAccess(false, false, Set.of(), Map.of()));

        assertThat(changes)
                .extracting(SettingChange::sql)
                .containsExactly("ALTER TABLE shop.accounts SET (autovacuum_vacuum_scale_factor = 0.2);");
        assertThat(changes.get(0).undoSql())
                .isEqualTo("ALTER TABLE shop.accounts RESET (autovacuum_vacuum_scale_factor);");
        assertThat(fallsBehind(run, changes)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            VACUUM_BEHIND       | WORKERS_BUSY      | autovacuum_max_workers=1                      | autovacuum_max_workers from 1 to 3                              | true
            VACUUM_BEHIND       | MEMORY_TOO_SMALL  | autovacuum_work_mem=1MB                       | autovacuum_work_mem from 1MB to 64MB                            | false
            WRAPAROUND_RISK     | UNKNOWN           | autovacuum_freeze_max_age=100000              | autovacuum_freeze_max_age from 100000 to 200000000              | true
            COUNTER_RUNNING_OUT | MULTIXACT_MEMBERS | autovacuum_multixact_freeze_max_age=400000000 | autovacuum_multixact_freeze_max_age from 400000000 to 40000000  | true
            STATEMENT_SLOWER    | HOT_UPDATES_LOST  | ''                                            | fillfactor of shop.accounts from 100 to 80                      | false
            BLOAT_GROWING       | UNKNOWN           | autovacuum_vacuum_scale_factor=0.2            | autovacuum_vacuum_scale_factor of shop.accounts from 0.2 to 0.05 | false
            """)
    void aProblemThatTheModelDoesNotSeeGetsTheChangeForItsCause(
            AlertName name, Cause cause, String settings, String expected, boolean restart) throws IOException {
        Alert problem =
                Alert.fired(name, "shop.accounts", new Diagnosis(Severity.PROBLEM, cause, "", ""), Simulation.START);
        Projector run = new Projector(
                run(settings, "", 100).seen, new Projector.Host(Double.NaN, Double.NaN, 0), List.of(problem));

        assertThat(propose(run, SettingAccess.SUPERUSER))
                .extracting(SettingChange::describe, SettingChange::restart)
                .containsExactly(tuple(expected, restart));
    }

    private Projector run(String settings, String options, double updates) throws IOException {
        SimulatedShop shop = new SimulatedShop();
        Splitter.MapSplitter pairs = Splitter.on(',').omitEmptyStrings().withKeyValueSeparator('=');
        shop.settings.putAll(pairs.split(settings));
        shop.accountsOptions.putAll(pairs.split(options));
        shop.updatesPerSecond = updates;
        try (Simulation simulation = shop.run(Files.createTempDirectory(directory, "run"), 300)) {
            return simulation.read(Projections::projector).orElseThrow();
        }
    }

    private static List<SettingChange> propose(Projector run, SettingAccess access) {
        return VacuumCures.propose(run, new TuningConditions(Map.of(), access, false, MONTH));
    }

    private static boolean fallsBehind(Projector run, List<SettingChange> changes) {
        WhatIf whatIf = new WhatIf();
        changes.forEach(change -> whatIf.take(change.setting(), change.table(), change.to()));
        return run.project(MONTH, whatIf).failures().stream()
                .anyMatch(failure -> failure.what().equals("vacuum_behind"));
    }
}
