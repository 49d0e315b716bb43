package io.pgsoak.run.schedule;

import io.pgsoak.model.SoakException;
import io.pgsoak.os.ChildProcess;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The user's shell command, with the variables that point PostgreSQL's clients at the target. It ends with pgsoak. */
final class ShellAction implements ScheduledAction {
    private final String command;
    private final Map<String, String> environment;
    private final Path log;
    private @Nullable ChildProcess process;

    /** @param log what the command prints goes there, in place of what it printed the last time */
    ShellAction(String command, Map<String, String> environment, Path log) {
        this.command = command;
        this.environment = environment;
        this.log = log;
    }

    @Override
    public void begin(Consumer<String> storeUndo) throws InterruptedException {
        process = ChildProcess.startShell(command, environment, log);
        int status = process.await();
        if (status != 0) {
            throw SoakException.unable("It exited with status " + status + ". Its output is in " + log, "");
        }
    }

    @Override
    public void end() {
        if (process != null) {
            process.close();
        }
    }
}
