package io.pgsoak.run.doctor;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import io.pgsoak.config.Config;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Examines the target and the host before a run. */
public final class Doctor {
    private static final Logger LOG = LoggerFactory.getLogger(Doctor.class);

    /** By their names, which users' scripts see, so those may never change. */
    private static final Map<String, DoctorCheck> CHECKS = ImmutableMap.<String, DoctorCheck>builder()
            .put("writable", TargetChecks::writable)
            .put("privileges", TargetChecks::privileges)
            .put("connections", TargetChecks::freeConnections)
            .put("ulimit", MachineChecks::ulimit)
            .put("heap", MachineChecks::heap)
            .put("target_disk", new TargetDisk())
            .put("age", new AgeingRoom())
            .put("own_disk", new OwnDisk())
            .put("store", TargetChecks::separateStore)
            .put("fsync", new FsyncLatency())
            .put("clock", TargetChecks::clockSkew)
            .put("cores", SizingChecks::busyThreads)
            .put("memory", SizingChecks::fitsInMemory)
            .put("warehouses", SizingChecks::fewWarehouses)
            .put("remove_ipc", new RemoveIpc())
            .put("governor", MachineChecks::cpuGovernor)
            .put("undo", TargetChecks::pendingUndo)
            .put("real_use", TargetChecks::realUse)
            .buildOrThrow();

    private Doctor() {}

    /** Takes the workload that the run would have; none if it only watches. */
    public static DoctorReport examine(Config config, Optional<Workload> workload, Database database, Host host) {
        try (CheckContext context = new CheckContext(config, RunRequirements.of(config, workload), database, host)) {
            return DoctorReport.of(CHECKS.entrySet().stream()
                    .map(check -> {
                        CheckResult checkResult = checkResult(check.getValue(), context);
                        return new DoctorReport.Line(
                                check.getKey(), checkResult.status(), checkResult.text(), checkResult.fix());
                    })
                    .toList());
        }
    }

    /**
     * Logs the warnings, and refuses a run that cannot work.
     *
     * @param resumed such a run has worked before, so what is in its way may pass, and never blocks it
     * @param said the warnings that are not to be logged again, to which it adds
     */
    public static void admit(DoctorReport doctorReport, boolean resumed, Set<String> said) {
        List<DoctorReport.Line> blockers = doctorReport.with(CheckResult.Status.BLOCKER);
        if (!resumed && !blockers.isEmpty()) {
            throw SoakException.unable(
                    blockers.stream().map(DoctorReport.Line::text).collect(Collectors.joining(" ")),
                    blockers.stream().map(DoctorReport.Line::fix).collect(Collectors.joining(" ")));
        }
        Stream.concat(blockers.stream(), doctorReport.with(CheckResult.Status.WARNING).stream())
                .filter(line -> said.add(line.text()))
                .forEach(line -> LOG.warn("{} {}", line.text(), line.fix()));
    }

    /** Refuses a series of runs that is too long in all to go without a guard, though each of them is not. */
    public static void requireGuard(Config config, Database database, Duration length) {
        try (CheckContext context =
                new CheckContext(config, RunRequirements.of(config, Workloads.of(config)), database, Host.here())) {
            TargetDisk.unguarded(context, length).ifPresent(blocker -> {
                throw SoakException.unable(blocker.text(), requireNonNull(blocker.fix()));
            });
        } catch (JdbiException e) {
            throw Failures.explain("Cannot read " + database.place(), e);
        }
    }

    static CheckResult checkResult(DoctorCheck check, CheckContext context) {
        try {
            return check.examine(context);
        } catch (JdbiException e) {
            return CheckResult.unknown("The server did not say: " + Failures.describe(e) + ".", null);
        } catch (IOException | RuntimeException e) {
            LOG.debug("A check failed.", e);
            String reason =
                    e instanceof AccessDeniedException ? "permission denied: " + e.getMessage() : e.getMessage();
            return CheckResult.unknown("It could not be read: " + Format.oneLine(String.valueOf(reason)) + ".", null);
        }
    }
}
