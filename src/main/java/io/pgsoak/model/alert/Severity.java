package io.pgsoak.model.alert;

import io.pgsoak.model.Labelled;

/** Whether an alert counts against the server. */
public enum Severity implements Labelled {
    /** True, but no reason to call the load unsustainable. */
    NOTICE,
    PROBLEM
}
