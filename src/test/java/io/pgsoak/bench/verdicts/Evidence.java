package io.pgsoak.bench.verdicts;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;

/** What the server itself showed, and whether that bears out what the load was meant to be. */
record Evidence(boolean confirms, String text) {
    @FormatMethod
    static Evidence of(boolean confirms, String format, Object... arguments) {
        return new Evidence(confirms, String.format(Locale.ROOT, format, arguments));
    }
}
