package io.pgsoak.config;

import org.jspecify.annotations.Nullable;

/** Where alerts go. */
public record NotifyConfig(@Nullable String webhook) {
    static NotifyConfig read(Section alerts) {
        return new NotifyConfig(alerts.optionalText("webhook"));
    }
}
