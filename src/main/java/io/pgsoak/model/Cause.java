package io.pgsoak.model;

/** Why an alert fired. */
public enum Cause implements Labelled {
    /** The evidence does not single one out. */
    UNKNOWN
}
