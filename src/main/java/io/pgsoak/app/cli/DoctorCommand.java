package io.pgsoak.app.cli;

import io.pgsoak.app.DropwizardConfig;
import io.pgsoak.app.Exit;
import io.pgsoak.config.Config;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.load.Workloads;
import io.pgsoak.postgres.server.PrivateServer;
import io.pgsoak.run.Target;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.run.doctor.Doctor;
import io.pgsoak.run.doctor.DoctorReport;
import io.pgsoak.run.doctor.Host;
import java.util.Optional;
import picocli.CommandLine.Command;

/** {@code pgsoak doctor}. */
@Command(
        name = "doctor",
        header = "Check that the target and this host are fit for the run.",
        description =
                "Privileges, connections, limits, disks and sources of noise, each with its fix. It changes nothing on the target, and exits with 1 only if the run cannot work. Every soak makes the same checks first.",
        footer = {"%nExample:", "  pgsoak doctor --url postgres://me@db1/test --clients 64 --duration 7d"})
final class DoctorCommand extends SoakCommand {
    @Override
    protected int execute(Config config) {
        return examine(this, config);
    }

    /** Prints the checks as that command's answer. */
    static int examine(SoakCommand command, Config config) {
        Workloads.agePlan(config);
        StopSignal stop = Exit.onSignal();
        new DropwizardConfig(config).startLogging();
        DoctorReport doctorReport = stop.unlessRequested(() -> reach(config));
        command.print(doctorReport, doctorReport::render);
        return doctorReport.fit() ? Exit.DONE : Exit.BAD_ANSWER;
    }

    private static DoctorReport reach(Config config) throws InterruptedException {
        DataDir dataDir = new DataDir(config.dataDir());
        Optional<ConnectionString> running = Optional.ofNullable(config.target().url())
                .or(() -> dataDir.owner().flatMap(owner -> PrivateServer.running(dataDir.privateServer())));
        if (running.isPresent()) {
            return examine(Target.at(running.get()), config);
        }
        try (DataDir.Claim claim = dataDir.claim()) {
            return examine(Target.open(config, dataDir, false), config);
        }
    }

    private static DoctorReport examine(Target target, Config config) {
        try (target) {
            return Doctor.examine(config, Workloads.of(config), target.database(), Host.here());
        }
    }
}
