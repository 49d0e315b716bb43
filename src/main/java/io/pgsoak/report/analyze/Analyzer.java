package io.pgsoak.report.analyze;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.Config;
import io.pgsoak.config.Limits;
import io.pgsoak.diagnosis.Replay;
import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Tick;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.analyze.input.ScriptSums;
import io.pgsoak.report.analyze.input.ServiceFigures;
import io.pgsoak.report.analyze.input.ThroughputSeries;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges each run of a recording with the detectors of a live run, and with the user's limits. */
public final class Analyzer {
    private Analyzer() {}

    /** Takes what gives the settings for a run of a certain length. */
    public static Analysis analyze(Recording recording, Function<Duration, Config> settings) {
        List<WholeIntervals> tracks = recording.runs().stream()
                .map(run -> new WholeIntervals(run, recording.format().partialEnds()))
                .toList();
        List<Analysis> runs = tracks.stream()
                .map(run -> analyze(recording.format(), run, settings))
                .toList();
        if (runs.size() == 1) {
            return runs.get(0);
        }
        RecordedTotals figures = RecordedTotals.of(tracks);
        List<Check> checks = FileChecks.ofAll(runs);
        return new Analysis(
                recording.format().name(),
                Verdict.answer(checks),
                checks,
                runs.get(0).startedAt(),
                runs.stream().mapToLong(Analysis::intervals).sum(),
                Collections.max(runs, Comparator.comparingLong(Analysis::intervals))
                        .intervalSeconds(),
                figures.seconds(),
                runs.stream().mapToLong(Analysis::unknownSeconds).sum(),
                figures.partialSeconds(),
                figures.transactions(),
                figures.failed(),
                runs.stream().mapToLong(Analysis::skipped).sum(),
                figures.throughput(),
                figures.latencyMillis(),
                figures.lagMillis(),
                runs.stream()
                        .flatMap(run -> Stream.ofNullable(run.aborted()))
                        .findFirst()
                        .orElse(null),
                runs.stream().flatMap(run -> run.alerts().stream()).toList(),
                runs.stream().flatMap(run -> run.brokenLimits().stream()).toList(),
                runs);
    }

    private static Analysis analyze(ResultFormat format, WholeIntervals whole, Function<Duration, Config> settings) {
        ThroughputSeries run = whole.run();
        RecordedTotals figures = RecordedTotals.of(List.of(whole));
        Config config = settings.apply(Duration.ofSeconds(figures.seconds()));
        List<String> brokenLimits = brokenLimits(figures.throughput(), config.limits());
        Replay replay = new Replay(config);
        whole.forEach((start, seconds, rate, service) -> add(
                replay,
                start,
                seconds,
                rate,
                service,
                run.scripts(),
                config.alerts().window()));
        String abort = run.abort();
        String aborted =
                abort == null ? null : Format.oneLine(Secrets.mask(abort)).strip();
        List<Check> checks = new FileChecks(replay.checks())
                .length(figures.seconds(), run.intervals(), config.alerts().window())
                .aborted(aborted, figures.seconds())
                .skipped(run.skipped(), (double) (figures.transactions() + requireNonNullElse(figures.failed(), 0L)))
                .limits(config.limits().minTps() != null || config.limits().maxVariation() != null, brokenLimits)
                .toList();
        return new Analysis(
                format.name(),
                Verdict.answer(checks),
                checks,
                run.isDated() ? Instant.ofEpochSecond(run.start()) : null,
                run.intervals(),
                run.step(),
                figures.seconds(),
                run.end() - run.start() - figures.seconds(),
                figures.partialSeconds(),
                figures.transactions(),
                figures.failed(),
                Math.round(run.skipped()),
                figures.throughput(),
                figures.latencyMillis(),
                figures.lagMillis(),
                aborted,
                AlertView.all(replay.finish()),
                brokenLimits,
                List.of());
    }

    /** A window must hold at least one interval, so a longer one is given in equal pieces. */
    private static void add(
            Replay replay,
            long start,
            int length,
            double rate,
            ServiceFigures service,
            ScriptSums scripts,
            Duration window) {
        int left = length;
        for (int pieces = (int) ((left - 1) / window.toSeconds()) + 1; pieces > 0; pieces--) {
            int seconds = left / pieces;
            long from = start + length - left;
            replay.add(new Tick.Counted(
                    Instant.ofEpochSecond(from),
                    seconds,
                    rate * seconds,
                    new Tick.Service(
                            known(service.latencySeconds()),
                            known(service.lagSeconds()),
                            known(service.failed() * seconds),
                            scripts.between(from, from + seconds))));
            left -= seconds;
        }
    }

    private static @Nullable Double known(double value) {
        return Double.isNaN(value) ? null : Double.valueOf(value);
    }

    private static List<String> brokenLimits(Analysis.Throughput throughput, Limits limits) {
        if (limits.maxP99() != null
                || limits.maxGrowthPerDay() != null
                || !limits.onOwnLoad().isEmpty()
                || limits.maxBloatGrowth() != null
                || !limits.minQuery().isEmpty()
                || !limits.maxQuery().isEmpty()) {
            throw SoakException.badInput(
                    "Of the limits, analyze can check only limits.minTps and limits.maxVariation.",
                    "Unset the others, as with --set limits.maxP99=null.");
        }
        List<String> broken = new ArrayList<>();
        Double least = limits.minTps();
        if (least != null && throughput.tps() < least) {
            broken.add("The mean of " + Format.number(throughput.tps()) + " tps is under limits.minTps, "
                    + Format.number(least) + ".");
        }
        Double most = limits.maxVariation();
        Double cv = throughput.cv();
        if (most != null && cv != null && cv > most) {
            broken.add("The variation of " + Format.percent(cv) + " is over limits.maxVariation, "
                    + Format.percent(most) + ".");
        }
        return broken;
    }
}
