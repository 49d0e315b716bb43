package io.pgsoak.exchange;

import io.pgsoak.config.Config;
import io.pgsoak.config.Limits;
import io.pgsoak.engine.Replay;
import io.pgsoak.exchange.format.Format;
import io.pgsoak.exchange.track.Track;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Tick;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.report.AlertView;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Judges each run of a recording with the detectors of a live run, and with the user's limits. */
public final class Analyzer {
    /** An interval at either end with less than this share of its neighbour's rate was only partly used. */
    private static final double PARTIAL = 0.9;

    private Analyzer() {}

    /** Takes what gives the settings for a run of a certain length. */
    public static Analysis analyze(Recording recording, Function<Duration, Config> settings) {
        List<Analysis> runs = recording.runs().stream()
                .map(run -> analyze(recording.format(), run, settings))
                .toList();
        if (runs.size() == 1) {
            return runs.get(0);
        }
        Figures figures = Figures.of(recording.runs());
        return new Analysis(
                recording.format().name(),
                runs.get(0).startedAt(),
                runs.stream().mapToLong(Analysis::intervals).sum(),
                Collections.max(runs, Comparator.comparingLong(Analysis::intervals))
                        .intervalSeconds(),
                figures.seconds(),
                runs.stream().mapToLong(Analysis::unknownSeconds).sum(),
                figures.throughput(),
                runs.stream().flatMap(run -> run.alerts().stream()).toList(),
                runs.stream().flatMap(run -> run.brokenLimits().stream()).toList(),
                runs);
    }

    private static Analysis analyze(Format format, Track run, Function<Duration, Config> settings) {
        Figures figures = Figures.of(List.of(run));
        Config config = settings.apply(Duration.ofSeconds(figures.seconds()));
        return new Analysis(
                format.name(),
                run.isDated() ? Instant.ofEpochSecond(run.start()) : null,
                run.intervals(),
                run.step(),
                figures.seconds(),
                run.end() - run.start() - figures.seconds(),
                figures.throughput(),
                AlertView.all(judge(run, format.hasPartialEnds(), config)),
                brokenLimits(figures.throughput(), config.limits()),
                List.of());
    }

    private static List<Alert> judge(Track run, boolean partialEnds, Config config) {
        Replay replay = new Replay(config);
        // Each interval waits for the next, since only a neighbour shows that an end is partial.
        var feed = new Track.Visitor() {
            Tick.@Nullable Counted held;
            double heldRate;
            double rateBefore;

            @Override
            public void interval(long start, int seconds, double rate) {
                if (held != null) {
                    release(held.at().getEpochSecond() == run.start() ? rate : 0);
                }
                held = new Tick.Counted(Instant.ofEpochSecond(start), seconds, rate * seconds);
                rateBefore = heldRate;
                heldRate = rate;
            }

            void release(double neighbour) {
                if (held != null && !(partialEnds && heldRate < PARTIAL * neighbour)) {
                    add(replay, held, config.alerts().window());
                }
            }
        };
        run.forEach(feed);
        feed.release(feed.rateBefore);
        return replay.finish();
    }

    /** A window must hold at least one interval, so a longer one is given in equal pieces. */
    private static void add(Replay replay, Tick.Counted interval, Duration window) {
        double rate = interval.transactions() / interval.seconds();
        int left = interval.seconds();
        for (int pieces = (int) ((left - 1) / window.toSeconds()) + 1; pieces > 0; pieces--) {
            int seconds = left / pieces;
            replay.add(new Tick.Counted(interval.at().plusSeconds(interval.seconds() - left), seconds, rate * seconds));
            left -= seconds;
        }
    }

    private static List<String> brokenLimits(Analysis.Throughput throughput, Limits limits) {
        if (limits.maxP99() != null || limits.maxGrowthPerDay() != null) {
            throw SoakException.badInput(
                    "limits.maxP99 and limits.maxGrowthPerDay cannot be checked, since analyze reads only throughput.",
                    "Unset them, as with --set limits.maxP99=null.");
        }
        List<String> broken = new ArrayList<>();
        Double least = limits.minTps();
        if (least != null && throughput.tps() < least) {
            broken.add("The mean of " + Words.number(throughput.tps()) + " tps is under limits.minTps, "
                    + Words.number(least) + ".");
        }
        Double most = limits.maxVariation();
        Double cv = throughput.cv();
        if (most != null && cv != null && cv > most) {
            broken.add("The variation of " + Words.percent(cv) + " is over limits.maxVariation, " + Words.percent(most)
                    + ".");
        }
        return broken;
    }
}
