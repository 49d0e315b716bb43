package io.pgsoak.diagnosis.projection;

/** A figure that is not known exactly. The model is run once for each bound. */
record Range(double low, double likely, double high) {
    static final Range ZERO = of(0);

    /** Which of the three to go by. {@code HIGH} is the one that is worst for the server. */
    enum Bound {
        LOW,
        LIKELY,
        HIGH
    }

    Range {
        low = Math.min(low, likely);
        high = Math.max(high, likely);
    }

    static Range of(double value) {
        return new Range(value, value, value);
    }

    /** From a value divided by a factor to that value times it. */
    static Range around(double value, double factor) {
        return new Range(value / factor, value, value * factor);
    }

    double at(Bound bound) {
        return switch (bound) {
            case LOW -> low;
            case LIKELY -> likely;
            case HIGH -> high;
        };
    }
}
