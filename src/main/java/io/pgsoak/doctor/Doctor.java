package io.pgsoak.doctor;

import static java.util.Objects.requireNonNull;

import io.pgsoak.config.Config;
import io.pgsoak.doctor.host.BusyThreads;
import io.pgsoak.doctor.host.CpuGovernor;
import io.pgsoak.doctor.host.FsyncLatency;
import io.pgsoak.doctor.host.Heap;
import io.pgsoak.doctor.host.OwnDisk;
import io.pgsoak.doctor.host.RemoveIpc;
import io.pgsoak.doctor.host.Ulimit;
import io.pgsoak.doctor.server.ClockSkew;
import io.pgsoak.doctor.server.FewWarehouses;
import io.pgsoak.doctor.server.FitsInMemory;
import io.pgsoak.doctor.server.FreeConnections;
import io.pgsoak.doctor.server.Privileges;
import io.pgsoak.doctor.server.RealUse;
import io.pgsoak.doctor.server.SeparateStore;
import io.pgsoak.doctor.server.TargetDisk;
import io.pgsoak.doctor.server.Writable;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import io.pgsoak.pg.Database;
import io.pgsoak.pg.Failures;
import io.pgsoak.workload.Workload;
import io.pgsoak.workload.Workloads;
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

    private static final List<Check> CHECKS = List.of(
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
    public static Checkup examine(Config config, Optional<Workload> workload, Database database, Host host) {
        try (Patient patient = new Patient(config, Demand.of(config, workload), database, host)) {
            return Checkup.of(CHECKS.stream()
                    .map(check -> {
                        Opinion opinion = opinion(check, patient);
                        return new Checkup.Line(check.name(), opinion.status(), opinion.text(), opinion.fix());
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
    public static void admit(Checkup checkup, boolean resumed, Set<String> said) {
        List<Checkup.Line> blockers = checkup.with(Opinion.Status.BLOCKER);
        if (!resumed && !blockers.isEmpty()) {
            throw SoakException.unable(
                    blockers.stream().map(Checkup.Line::text).collect(Collectors.joining(" ")),
                    blockers.stream().map(Checkup.Line::fix).collect(Collectors.joining(" ")));
        }
        Stream.concat(blockers.stream(), checkup.with(Opinion.Status.WARNING).stream())
                .filter(line -> said.add(line.text()))
                .forEach(line -> LOG.warn("{} {}", line.text(), line.fix()));
    }

    /** Refuses a series of runs that is too long in all to go without a guard, though each of them is not. */
    public static void requireGuard(Config config, Database database, Duration length) {
        try (Patient patient = new Patient(config, Demand.of(config, Workloads.of(config)), database, Host.here())) {
            TargetDisk.unguarded(patient, length).ifPresent(blocker -> {
                throw SoakException.unable(blocker.text(), requireNonNull(blocker.fix()));
            });
        } catch (JdbiException e) {
            throw Failures.explain("Cannot read " + database.place(), e);
        }
    }

    static Opinion opinion(Check check, Patient patient) {
        try {
            return check.examine(patient);
        } catch (JdbiException e) {
            return Opinion.unknown("The server did not say: " + Failures.describe(e) + ".", null);
        } catch (IOException | RuntimeException e) {
            LOG.debug("The check {} failed.", check.name(), e);
            String reason =
                    e instanceof AccessDeniedException ? "permission denied: " + e.getMessage() : e.getMessage();
            return Opinion.unknown("It could not be read: " + Words.oneLine(String.valueOf(reason)) + ".", null);
        }
    }
}
