package io.pgsoak.app.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.app.Defaults;
import io.pgsoak.app.DropwizardConfig;
import io.pgsoak.app.Exit;
import io.pgsoak.config.Config;
import io.pgsoak.config.ConfigTree;
import io.pgsoak.config.Yaml;
import io.pgsoak.config.othertools.ImportedConfig;
import io.pgsoak.experiment.Experiment;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.age.AgePlan;
import java.util.Map;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;

/** {@code pgsoak check}. */
@Command(
        name = "check",
        header = "Validate the configuration, and print the effective settings.",
        description =
                "Shows what the file, --set, the flags and the environment come to, with secrets masked. Of another tool's file it shows the translation, and the keys that have no effect. It touches no database.",
        footer = {
            "%nExamples:",
            "  pgsoak check config.yml --set workload.clients=16",
            "  pgsoak check examples/benchmarksql.props"
        })
final class CheckCommand extends SoakCommand {
    private static final Logger LOG = LoggerFactory.getLogger(CheckCommand.class);

    private String comments = "";

    /** As comments, so that what is printed stays YAML. JSON has none, so there it goes to the log. */
    @Override
    protected void translated(ImportedConfig translation) {
        if (printsJson()) {
            translation.lines().forEach(line -> LOG.info("{}", line));
        }
        comments = translation.lines().stream().map(line -> "# " + line + "\n").collect(Collectors.joining());
    }

    @Override
    protected ObjectNode defaults() {
        return Defaults.ofExperiment();
    }

    @Override
    protected int execute(Config config) throws InterruptedException {
        ObjectNode shown = config.masked();
        if (shown.get(Config.EXPERIMENT)
                .equals(new ConfigTree(defaults(), Map.of()).merged().get(Config.EXPERIMENT))) {
            shown.remove(Config.EXPERIMENT);
        } else {
            Experiment experiment = ExperimentCommand.read(config, fileName());
            comments +=
                    "# An experiment of " + experiment.describeLength() + ". 'pgsoak experiment --check' lists them.\n";
        }
        comments += Workloads.agePlan(config)
                .map(AgePlan::describe)
                .map(text -> "# " + text + "\n")
                .orElse("");
        // Dropwizard takes seconds to start, and its keys need no checking while they are the built-in ones.
        if (!config.dropwizard()
                .toString()
                .equals(Defaults.tree().retain("server", "logging").toString())) {
            DropwizardConfig unused = new DropwizardConfig(config);
        }
        print(shown, () -> comments + Yaml.write(shown));
        return Exit.DONE;
    }
}
