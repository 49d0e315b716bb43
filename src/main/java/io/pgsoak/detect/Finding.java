package io.pgsoak.detect;

import io.pgsoak.model.alert.Diagnosis;
import org.jspecify.annotations.Nullable;

/**
 * A detector's answer for one subject. Where the data does not say, there is no finding, and an alert stays as it is.
 *
 * @param fault null if all is well
 */
public record Finding(String subject, @Nullable Diagnosis fault) {
    public static Finding clear(String subject) {
        return new Finding(subject, null);
    }
}
