package io.pgsoak.app.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.app.Defaults;
import io.pgsoak.config.Config;
import io.pgsoak.config.othertools.ImportedConfig;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;

/** A command that takes CONFIG and its flags. */
abstract class SoakCommand implements Callable<Integer> {
    @Mixin
    private SoakOptions options = new SoakOptions();

    @Mixin
    private CommonOptions common = new CommonOptions();

    protected abstract int execute(Config config) throws InterruptedException;

    @Override
    public final Integer call() throws InterruptedException {
        return execute(options.load(defaults(), common, this::translated));
    }

    /** They name every key that it takes. */
    protected ObjectNode defaults() {
        return Defaults.tree();
    }

    /** The keys that flags have set. */
    protected final Set<String> flagged() {
        return options.flagged();
    }

    protected final String fileName() {
        return options.fileName();
    }

    /** Hears, before it is executed, that CONFIG is another tool's file. */
    protected void translated(ImportedConfig translation) {
        CommonOptions.mentionUnused(translation);
    }

    protected final boolean printsJson() {
        return common.isJson();
    }

    protected final void print(Object value, Supplier<String> text) {
        common.print(value, text);
    }
}
