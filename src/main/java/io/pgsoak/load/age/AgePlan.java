package io.pgsoak.load.age;

import static java.util.Objects.requireNonNull;

import io.pgsoak.config.Config;
import io.pgsoak.load.workload.AgeRules;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What {@code workload.age} asks for, and what that will take. It follows from the settings alone. */
public record AgePlan(
        Duration age, double rate, int clients, Duration replayTime, AgeRules rules, List<String> shortfalls) {
    /** A guess at how fast a load is replayed. */
    private static final double REPLAYED_A_SECOND = 1000;

    private static final double MAX_TRANSACTIONS = 1e15;

    /** Empty if the data is to be taken as it is. */
    public static Optional<AgePlan> of(Config config, Workload workload) {
        Duration age = config.ageing().age();
        if (age == null) {
            return Optional.empty();
        }
        AgeRules rules = workload.ageRules();
        Double rate = rules.rate(config.load().rate(), config.load().clients());
        if (rate == null) {
            throw SoakException.badInput(
                    "workload.age is set, but there is no rate that says how much is done in that time.",
                    "Give one, as in --rate 100.");
        }
        if (rate * (double) age.toSeconds() > MAX_TRANSACTIONS) {
            throw SoakException.badInput(
                    "workload.age at that rate is over " + Format.count(MAX_TRANSACTIONS, "transaction") + ".",
                    "Lower one of the two.");
        }
        List<String> shortfalls = new ArrayList<>(rules.shortfalls());
        if (config.schedule().setsRates()) {
            shortfalls.add("The rate is the one that the run begins with, and not the schedule's.");
        }
        return Optional.of(new AgePlan(
                age,
                requireNonNull(rate),
                config.load().clients(),
                config.ageing().replayTime(),
                rules,
                shortfalls));
    }

    public long transactions() {
        return Math.round(rate * (double) age.toSeconds());
    }

    /** Empty if only the replay can show it. */
    public Optional<AgeRules.Volume> volume() {
        return rules.volume((double) transactions(), rate);
    }

    public String describe() {
        double replaying = rules.replay(0, clients).isEmpty()
                ? 0
                : Math.min((double) replayTime.toSeconds(), (double) transactions() / REPLAYED_A_SECOND);
        double inBulk = 1 - replaying * REPLAYED_A_SECOND / (double) Math.max(1, transactions());
        return "Ageing by " + Format.duration(age) + " at " + Format.number(rate) + " tps stands for "
                + Format.count(transactions(), "transaction") + ". "
                + volume().map(volume -> "It adds about " + Format.bytes(volume.bytes()) + ", and takes roughly "
                                + Format.seconds(Math.max(1, replaying + inBulk * volume.seconds())) + ".")
                        .orElse("It replays them for up to about " + Format.duration(replayTime)
                                + ", which shows how much disk the rest takes; it stops there if that does not fit.");
    }
}
