package io.pgsoak.run.doctor;

import java.io.IOException;

/** One question about the target or the host. An exception means that it could not be answered, and fails nothing. */
interface DoctorCheck {
    /** Users' scripts see it, so it may never change. */
    String name();

    CheckResult examine(CheckContext context) throws IOException;
}
