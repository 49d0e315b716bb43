package io.pgsoak.load.driver;

import java.util.function.LongToDoubleFunction;

/** How many transactions are due by what time, and the reverse. Times are nanoseconds since it began. */
sealed interface RateCurve {
    double nanosOf(double transactions);

    double transactionsBy(double nanos);

    /** One rate throughout. */
    record Even(double perSecond) implements RateCurve {
        @Override
        public double nanosOf(double transactions) {
            return transactions * (1e9 / perSecond);
        }

        @Override
        public double transactionsBy(double nanos) {
            return nanos / (1e9 / perSecond);
        }
    }

    /** Another rate in each second. It is known ahead, since clients take their next due times long before they come. */
    final class Varying implements RateCurve {
        /** A second, and how many were due before it. */
        private record Place(long second, double before, double rate) {}

        private final LongToDoubleFunction rates;

        // Each question is near the last of its kind, so each kind keeps its place. Threads may overwrite each other's.
        private volatile Place claimed;
        private volatile Place counted;

        /** Takes the rate, above 0, by the second. */
        Varying(LongToDoubleFunction rates) {
            this.rates = rates;
            claimed = new Place(0, 0, rates.applyAsDouble(0));
            counted = claimed;
        }

        @Override
        public double nanosOf(double transactions) {
            Place place = claimed;
            while (transactions >= place.before + place.rate) {
                place = after(place);
                claimed = place;
            }
            while (transactions < place.before && place.second > 0) {
                place = before(place);
            }
            return ((double) place.second + (transactions - place.before) / place.rate) * 1e9;
        }

        @Override
        public double transactionsBy(double nanos) {
            double seconds = nanos / 1e9;
            Place place = counted;
            while (seconds >= (double) place.second + 1) {
                place = after(place);
                counted = place;
            }
            while (seconds < (double) place.second && place.second > 0) {
                place = before(place);
            }
            return place.before + (seconds - (double) place.second) * place.rate;
        }

        private Place after(Place place) {
            return new Place(place.second + 1, place.before + place.rate, rates.applyAsDouble(place.second + 1));
        }

        private Place before(Place place) {
            double rate = rates.applyAsDouble(place.second - 1);
            return new Place(place.second - 1, place.before - rate, rate);
        }
    }
}
