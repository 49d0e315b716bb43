package io.pgsoak.config.othertools;

import com.google.common.base.Splitter;
import io.pgsoak.model.SoakException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The {@code work} elements of a BenchBase file, as one run. Its rate may change from one to the next, and nothing else. */
final class BenchBasePhases {
    private final ImportedKeys keys;
    private final int count;

    BenchBasePhases(ImportedKeys keys) {
        this.keys = keys;
        int found = 0;
        while (keys.hasWithin(element(found))) {
            found++;
        }
        count = found;
        if (count == 0) {
            throw SoakException.badInput(
                    "It has no <works> with a <work> in it, which is where BenchBase takes the load from.",
                    "Add <works><work><time>120</time><rate>50</rate><weights>45,43,4,4,4</weights></work></works>, with your figures.");
        }
    }

    /** The key that says how many terminals there are. */
    String terminalsKey() {
        for (int phase = 1; phase < count; phase++) {
            if (!keys.whole(terminalsKey(phase), 1).equals(keys.whole(terminalsKey(0), 1))) {
                throw differs(phase, "active_terminals");
            }
        }
        return terminalsKey(0);
    }

    private String terminalsKey(int phase) {
        return keys.has(key(phase, "active_terminals")) ? key(phase, "active_terminals") : "terminals";
    }

    /** One for each of so many transaction types. */
    List<BigDecimal> weights(int types) {
        List<BigDecimal> first = weights(0, types);
        for (int phase = 1; phase < count; phase++) {
            if (!weights(phase, types).equals(first)) {
                throw differs(phase, "weights");
            }
        }
        return first;
    }

    private List<BigDecimal> weights(int phase, int types) {
        String key = key(phase, "weights");
        List<BigDecimal> weights = Splitter.on(',')
                .trimResults()
                .splitToStream(keys.text(key).orElse(""))
                .filter(weight -> !weight.isEmpty())
                .map(weight -> keys.number(key, weight).stripTrailingZeros())
                .toList();
        if (weights.size() != types) {
            throw keys.wrong(key, "a weight for each of the " + types + " transaction types, with commas between them");
        }
        return weights;
    }

    /** The first phase's warm-up comes on top of the duration, and those of the others are a part of it. */
    void translateTimesAndRates(ImportedConfig translation) {
        long warmUp = keys.whole(key(0, "warmup"), 0).orElse(0L);
        Optional<BigDecimal> firstRate = rate(0);
        List<String> schedule = new ArrayList<>();
        long end = 0;
        for (int phase = 0; phase < count; phase++) {
            if (keys.isTrue(key(phase, "serial"))) {
                throw keys.wrong(key(phase, "serial"), "false, since pgsoak draws each transaction by its weight");
            }
            Optional<BigDecimal> rate = rate(phase);
            if (rate.isPresent() != firstRate.isPresent()) {
                throw SoakException.badInput(
                        "Of its " + count
                                + " phases some have a rate and some are unlimited, and a run is flat out throughout or not at all.",
                        "Give each a rate, or make a file for each phase.");
            }
            if (phase > 0 && !rate.equals(rate(phase - 1))) {
                schedule.add("{rate: " + rate.orElseThrow().toPlainString() + ", at: " + end + "s}");
            }
            Optional<Long> seconds = keys.whole(key(phase, "time"), 1);
            if (seconds.isEmpty() && count > 1) {
                throw keys.wrong(key(phase, "time"), "the phase's length in seconds");
            }
            end += keys.whole(key(phase, "warmup"), 0).orElse(0L) + seconds.orElse(0L);
        }
        if (end > warmUp) {
            translation.set(
                    "workload.duration", (end - warmUp) + "s", count == 1 ? "time" : "all " + count + " phases");
        }
        if (warmUp > 0) {
            translation.set("workload.warmUp", warmUp + "s", "warmup, on top of the duration");
        }
        firstRate.ifPresent(rate -> translation.set("workload.rate", rate, "rate"));
        if (!schedule.isEmpty()) {
            translation.setList("schedule", schedule, "the rates of the later phases");
        }
    }

    /** None if it is unlimited. */
    private Optional<BigDecimal> rate(int phase) {
        String key = key(phase, "rate");
        String rate = keys.text(key).orElse("unlimited");
        if (rate.equals("disabled")) {
            throw keys.wrong(key, "a number or unlimited");
        }
        return rate.equals("unlimited")
                ? Optional.empty()
                : Optional.of(keys.number(key, rate).stripTrailingZeros());
    }

    private SoakException differs(int phase, String what) {
        return SoakException.badInput(
                "Phase " + (phase + 1) + " of its " + count + " has other " + what
                        + " than the first, and within a run pgsoak changes only the rate.",
                "Make a file for each phase, or vary the key in an experiment.");
    }

    private static String element(int phase) {
        return "works/work[" + (phase + 1) + "]";
    }

    private static String key(int phase, String name) {
        return element(phase) + "/" + name;
    }
}
