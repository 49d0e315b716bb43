package io.pgsoak.diagnosis.detect;

import io.pgsoak.model.Diagnosis;
import org.jspecify.annotations.Nullable;

/**
 * A detector's answer for one subject. Where the data does not say, there is no finding, and an alert stays as it is.
 *
 * @param fault null if all is well
 * @param table the table, or the schema of the catalogs, that the fault and its cause are confined to; empty for none
 */
public record Finding(String subject, @Nullable Diagnosis fault, String table) {
    public Finding(String subject, @Nullable Diagnosis fault) {
        this(subject, fault, "");
    }

    public static Finding clear(String subject) {
        return new Finding(subject, null);
    }

    public Finding confinedTo(String name) {
        return new Finding(subject, fault, name);
    }
}
