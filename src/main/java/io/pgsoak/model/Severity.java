package io.pgsoak.model;

/** Whether an alert counts against the server. */
public enum Severity implements Labelled {
    /** True, but no reason to call the load unsustainable. */
    NOTICE,
    PROBLEM
}
