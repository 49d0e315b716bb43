package io.pgsoak.run.doctor;

import io.pgsoak.model.Format;
import java.time.Clock;

/** The server's log and its checkpoints are put on pgsoak's timeline by the server's clock. */
final class ClockSkew implements DoctorCheck {
    private static final double TOLERATED_MILLIS = 1000;

    @Override
    public String name() {
        return "clock";
    }

    @Override
    public CheckResult examine(CheckContext context) {
        Clock clock = context.host().clock();
        double before = (double) clock.millis();
        double server = context.ask("clock").number("millis");
        double after = (double) clock.millis();
        // The server read its clock at some time in between, so a slow answer is no skew.
        double ahead = server > after ? server - after : Math.min(0, server - before);
        return Math.abs(ahead) <= TOLERATED_MILLIS
                ? CheckResult.ok("The server's clock agrees with this host's.")
                : CheckResult.warning(
                        "The server's clock is " + Format.seconds(Math.abs(ahead) / 1000)
                                + (ahead > 0 ? " ahead of" : " behind")
                                + " this host's, so the times in its log will not match the timeline.",
                        "Synchronise both with NTP: timedatectl set-ntp true.");
    }
}
