package io.pgsoak.app;

import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.experiment.ExperimentReport;
import io.pgsoak.model.Event;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.Run;
import io.pgsoak.report.Summary;
import io.pgsoak.run.control.StopSignal;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;

/** The exit statuses, and the way out of the process. */
public final class Exit {
    public static final int DONE = 0;
    public static final int BAD_ANSWER = 1;
    public static final int BAD_INPUT = 2;
    public static final int UNABLE = 3;

    private static final CompletableFuture<Integer> STATUS = new CompletableFuture<>();

    private Exit() {}

    public static int of(Summary summary) {
        if (summary.verdict() == Verdict.Answer.UNSUSTAINABLE) {
            return BAD_ANSWER;
        }
        boolean noSpace = summary.state() == Run.State.STOPPED
                && summary.orders().stream()
                        .anyMatch(order -> order.by().equals(LoadControlState.GUARD)
                                && order.kind().equals(Event.Kind.STOP_ORDERED.label()));
        return noSpace || !summary.notUndone().isEmpty() || summary.state() == Run.State.FAILED ? UNABLE : DONE;
    }

    public static int of(ExperimentReport report) {
        return report.state() != ExperimentReport.State.FINISHED ? UNABLE : report.hasBadAnswer() ? BAD_ANSWER : DONE;
    }

    /**
     * Turns SIGINT, SIGTERM and SIGHUP into a request to stop. The JVM would exit with the signal's number once its
     * hooks are done, so this hook waits for the command's own status and exits with that.
     */
    public static StopSignal onSignal() {
        StopSignal stop = new StopSignal();
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> {
                            if (!STATUS.isDone()) {
                                LoggerFactory.getLogger(Exit.class).info("Stopping.");
                            }
                            stop.request();
                            Runtime.getRuntime().halt(STATUS.join());
                        },
                        "signal"));
        return stop;
    }

    @SuppressWarnings("SystemExitOutsideMain")
    public static void with(int status) {
        DropwizardConfig.flushLog();
        STATUS.complete(status);
        System.exit(status);
    }
}
