package io.pgsoak.doctor.server;

import io.pgsoak.doctor.Check;
import io.pgsoak.doctor.Opinion;
import io.pgsoak.doctor.Patient;
import io.pgsoak.model.Words;
import java.time.Clock;

/** The server's log and its checkpoints are put on pgsoak's timeline by the server's clock. */
public final class ClockSkew implements Check {
    private static final double TOLERATED_MILLIS = 1000;

    @Override
    public String name() {
        return "clock";
    }

    @Override
    public Opinion examine(Patient patient) {
        Clock clock = patient.host().clock();
        double before = (double) clock.millis();
        double server = patient.ask("clock").number("millis");
        double after = (double) clock.millis();
        // The server read its clock at some time in between, so a slow answer is no skew.
        double ahead = server > after ? server - after : Math.min(0, server - before);
        return Math.abs(ahead) <= TOLERATED_MILLIS
                ? Opinion.ok("The server's clock agrees with this host's.")
                : Opinion.warning(
                        "The server's clock is " + Words.seconds(Math.abs(ahead) / 1000)
                                + (ahead > 0 ? " ahead of" : " behind")
                                + " this host's, so the times in its log will not match the timeline.",
                        "Synchronise both with NTP: timedatectl set-ntp true.");
    }
}
