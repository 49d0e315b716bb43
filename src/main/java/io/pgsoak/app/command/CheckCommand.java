package io.pgsoak.app.command;

import io.pgsoak.app.Defaults;
import io.pgsoak.app.Exit;
import io.pgsoak.app.Framework;
import io.pgsoak.config.Config;
import io.pgsoak.config.Yaml;
import picocli.CommandLine.Command;

/** {@code pgsoak check}. */
@Command(
        name = "check",
        header = "Validate the configuration, and print the effective settings.",
        description =
                "Shows what the file, --set, the flags and the environment come to, with secrets masked. It touches no database.",
        footer = {"%nExample:", "  pgsoak check config.yml --set workload.clients=16"})
public final class CheckCommand extends SoakCommand {
    @Override
    protected int execute(Config config) {
        // The framework takes seconds to start, and its keys need no checking while they are the built-in ones.
        if (!config.dropwizard()
                .toString()
                .equals(Defaults.tree().retain("server", "logging").toString())) {
            Framework unused = new Framework(config);
        }
        print(config.masked(), () -> Yaml.write(config.masked()));
        return Exit.DONE;
    }
}
