package io.pgsoak.config;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code workload.capturedRate}, and a rate that is given as a multiple of it. */
public record CapturedRate(
        @JsonProperty("capturedRate") @Allowed(min = "" + LoadConfig.MIN_RATE, max = "" + LoadConfig.MAX_RATE) @Nullable
        Double tps) {
    private static final Pattern MULTIPLE =
            Pattern.compile("(?i)\\s*(\\d{1,9}(?:\\.\\d{0,9})?|\\.\\d{1,9})\\s*[x×]\\s*");

    /** Puts transactions a second in the place of a multiple. */
    static CapturedRate resolve(ConfigGroup workload) {
        CapturedRate captured = workload.bind(CapturedRate.class);
        BigDecimal multiple = multiple(workload.node.path("rate").asText()).orElse(null);
        if (multiple != null) {
            if (captured.tps == null) {
                throw SoakException.badInput(
                        "workload.rate is a multiple, but there is no captured rate.",
                        "Run the config.yml that 'pgsoak capture' wrote, set workload.capturedRate, or give transactions a second.");
            }
            workload.node.put(
                    "rate",
                    multiple.multiply(BigDecimal.valueOf(captured.tps))
                            .round(new MathContext(6))
                            .toPlainString());
        }
        return captured;
    }

    /** The number in a rate such as {@code 3x}; empty for any other. */
    public static Optional<BigDecimal> multiple(String rate) {
        Matcher multiple = MULTIPLE.matcher(rate);
        return multiple.matches() ? Optional.of(new BigDecimal(multiple.group(1))) : Optional.empty();
    }

    /** Such as {@code 3 times the captured load}; empty if nothing was captured. */
    public Optional<String> describe(double rate) {
        return Optional.ofNullable(tps).map(usual -> describeMultiple(rate / usual));
    }

    public static String describeMultiple(double multiple) {
        return Format.number(new BigDecimal(multiple, new MathContext(multiple < 100 ? 2 : 3)).doubleValue())
                + " times the captured load";
    }
}
