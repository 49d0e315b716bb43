package io.pgsoak.app.command;

import io.pgsoak.app.Exit;
import io.pgsoak.app.Framework;
import io.pgsoak.config.Config;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.doctor.Checkup;
import io.pgsoak.doctor.Doctor;
import io.pgsoak.doctor.Host;
import io.pgsoak.render.text.CheckupText;
import io.pgsoak.run.Stop;
import io.pgsoak.run.Target;
import io.pgsoak.run.home.DataDir;
import io.pgsoak.server.PrivateServer;
import io.pgsoak.workload.Workloads;
import java.util.Optional;
import picocli.CommandLine.Command;

/** {@code pgsoak doctor}. */
@Command(
        name = "doctor",
        header = "Check that the target and this host are fit for the run.",
        description =
                "Privileges, connections, limits, disks and sources of noise, each with its fix. It changes nothing on the target, and exits with 1 only if the run cannot work. Every soak makes the same checks first.",
        footer = {"%nExample:", "  pgsoak doctor --url postgres://me@db1/test --clients 64 --duration 7d"})
public final class DoctorCommand extends SoakCommand {
    @Override
    protected int execute(Config config) {
        Stop stop = Exit.onSignal();
        new Framework(config).startLogging();
        Checkup checkup = stop.unlessRequested(() -> reach(config));
        print(checkup, () -> CheckupText.render(checkup));
        return checkup.fit() ? Exit.DONE : Exit.BAD_ANSWER;
    }

    private static Checkup reach(Config config) throws InterruptedException {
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

    private static Checkup examine(Target target, Config config) {
        try (target) {
            return Doctor.examine(config, Workloads.of(config), target.database(), Host.here());
        }
    }
}
