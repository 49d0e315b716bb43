package io.pgsoak.run;

import io.pgsoak.model.Consistency;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.Threads;
import io.pgsoak.run.control.StopSignal;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** The check of the data at the end of a run. After a week it can take long, so a request to stop cuts it short. */
final class FinalCheck {
    private static final Duration GRACE = Duration.ofSeconds(20);
    static final String ANSWER_TO_STOP = "The load has ended. The check of its data is cut short unless it is done in "
            + Format.duration(GRACE) + ".";

    private static final Duration POLL = Duration.ofMillis(100);

    private FinalCheck() {}

    /** Returns the result, or throws a {@link SoakException} that says why there is none. */
    static Consistency run(Callable<Consistency> work, StopSignal stop) throws InterruptedException {
        FutureTask<Consistency> check = new FutureTask<>(work);
        Thread thread = Threads.start("verify", check);
        for (Duration grace = GRACE; !grace.isNegative(); grace = stop.isRequested() ? grace.minus(POLL) : grace) {
            thread.join(POLL.toMillis());
            if (check.isDone()) {
                return Threads.result(check);
            }
        }
        thread.interrupt();
        thread.join(Duration.ofSeconds(2).toMillis());
        throw SoakException.unable("The check of the data was cut short.", "");
    }
}
