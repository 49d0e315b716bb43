package io.pgsoak.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A fact about the server as it is stored: when it changes, and by its subject.
 *
 * @param value null when it no longer applies
 */
public record FactChange(
        Kind kind, String subject, Instant since, @Nullable String value) {
    /** The labels of these are stored, so they may never change. */
    public enum Kind implements Labelled {
        /** By its name, as {@code SHOW} prints it. */
        SETTING,
        /** By table: the storage parameters that autovacuum goes by, as in {@code a=1, b=2}. */
        TABLE_OPTIONS,
        /** By the kind of holder and what it holds back: who it is. */
        XMIN_HOLDER,
        /** By index: its access method, a space, and its table. */
        INDEX,
        /** By partition: the partitioned table at the top of its tree. */
        PARTITION
    }
}
