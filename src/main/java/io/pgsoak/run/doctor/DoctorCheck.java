package io.pgsoak.run.doctor;

import java.io.IOException;

/** One question about the target or the host. An exception means that it could not be answered, and fails nothing. */
@FunctionalInterface
interface DoctorCheck {

    CheckResult examine(CheckContext context) throws IOException;
}
