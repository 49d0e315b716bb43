package io.pgsoak.exchange;

import io.pgsoak.exchange.track.Track;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;

/** The mean and the spread of a rate, with each interval weighed by its length. */
final class Figures implements Track.Visitor {
    private long seconds;
    private long zeroSeconds;
    private double mean;
    private double squares;

    static Figures of(List<Track> tracks) {
        Figures figures = new Figures();
        tracks.forEach(track -> track.forEach(figures));
        return figures;
    }

    @Override
    public void interval(long start, int length, double rate) {
        seconds += length;
        zeroSeconds += rate == 0 ? length : 0;
        double deviation = rate - mean;
        mean += deviation * (length / (double) seconds);
        squares += length * deviation * (rate - mean);
    }

    long seconds() {
        return seconds;
    }

    Analysis.Throughput throughput() {
        Double cv =
                mean > 0 ? Double.valueOf(rounded(Math.sqrt(Math.max(0, squares) / (double) seconds) / mean)) : null;
        return new Analysis.Throughput(rounded(mean), cv, zeroSeconds);
    }

    /** To the digits that a track holds. */
    private static double rounded(double value) {
        return BigDecimal.valueOf(value).round(MathContext.DECIMAL32).doubleValue();
    }
}
