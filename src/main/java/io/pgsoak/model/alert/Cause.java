package io.pgsoak.model.alert;

import io.pgsoak.model.Labelled;

/** Why an alert fired. */
public enum Cause implements Labelled {
    /** The evidence does not single one out. */
    UNKNOWN
}
