package io.pgsoak.run.doctor;

import static java.util.Objects.requireNonNull;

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

    private static final List<DoctorCheck> CHECKS = List.of(
            new Writable(),
            new Privileges(),
            new FreeConnections(),
            new Ulimit(),
            new Heap(),
            new TargetDisk(),
            new OwnDisk(),
            new SeparateStore(),
            new FsyncLatency(),
            new ClockSkew(),
            new BusyThreads(),
            new FitsInMemory(),
            new FewWarehouses(),
            new RemoveIpc(),
            new CpuGovernor(),
            new RealUse());

    private Doctor() {}

    /** Takes the workload that the run would have; none if it only watches. */
    public static DoctorReport examine(Config config, Optional<Workload> workload, Database database, Host host) {
        try (CheckContext context = new CheckContext(config, RunRequirements.of(config, workload), database, host)) {
            return DoctorReport.of(CHECKS.stream()
                    .map(check -> {
                        CheckResult checkResult = checkResult(check, context);
                        return new DoctorReport.Line(
                                check.name(), checkResult.status(), checkResult.text(), checkResult.fix());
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
            LOG.debug("The check {} failed.", check.name(), e);
            String reason =
                    e instanceof AccessDeniedException ? "permission denied: " + e.getMessage() : e.getMessage();
            return CheckResult.unknown("It could not be read: " + Format.oneLine(String.valueOf(reason)) + ".", null);
        }
    }
}
