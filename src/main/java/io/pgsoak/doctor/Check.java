package io.pgsoak.doctor;

import java.io.IOException;

/** One question about the target or the host. An exception means that it could not be answered, and fails nothing. */
public interface Check {
    /** Users' scripts see it, so it may never change. */
    String name();

    Opinion examine(Patient patient) throws IOException;
}
