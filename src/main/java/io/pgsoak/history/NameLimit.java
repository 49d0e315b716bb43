package io.pgsoak.history;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/**
 * Decides which of the things that come and go may have series under their own names, since a run never forgets a series.
 * At first all may. Once many have gone, a new one must have reached an age, and that doubles for as long as those that
 * reach it keep going. So names stop being given out when the age passes their lifetime, and what lasts still gets one.
 */
public final class NameLimit {
    /** So many may go before there is any age to reach. */
    private static final int FREE_ENDS = 100;

    private static final int ENDS_TO_DOUBLE = 20;
    private static final Duration FIRST_MIN_AGE = Duration.ofMinutes(1);

    private final Set<String> admitted = new HashSet<>();
    private final Set<String> ended = new HashSet<>();
    private Duration minAge = Duration.ZERO;
    private int endsLeft = FREE_ENDS;

    /** A name that has had series costs nothing more, whatever bears it now. */
    public boolean allows(String name, Duration age) {
        return age.compareTo(minAge) >= 0 || admitted.contains(name);
    }

    public void admit(String name) {
        admitted.add(name);
    }

    /** Hears that a name's series have ended, and how old its bearer was. */
    public void end(String name, Duration age) {
        if (admitted.contains(name) && ended.add(name) && age.compareTo(minAge) >= 0 && --endsLeft == 0) {
            minAge = minAge.isZero() ? FIRST_MIN_AGE : minAge.multipliedBy(2);
            endsLeft = ENDS_TO_DOUBLE;
        }
    }
}
