package io.pgsoak.bench.verdicts;

import io.pgsoak.config.Durations;
import io.pgsoak.model.Format;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.LongStream;

/** The command line of a run. */
record Options(long firstSeed, int count, int jobs, Duration duration, Path out, Path launcher) {
    private static final String USAGE = """
            Usage: src/bench/%1$s [--no-build] FIRST_SEED COUNT [OPTION...]
                   src/bench/%1$s [--no-build] --table DIR
              --no-build        use the classes that are already built
              --jobs N          how many seeds run side by side (default: all, up to 40)
              --duration TIME   of each run (default: %2$s)
              --out DIR         where each seed's folder is kept (default: target/%1$s/FIRST_SEED)
              --pgsoak PATH     an installed pgsoak's launcher, or its folder (default: this checkout's)
              --table DIR       print the table of the seeds in DIR again
            The exit status is 1 if a target is missed.
            """;

    static String usage(Verdicts.Kind kind) {
        return USAGE.formatted(kind.script(), Format.duration(kind.duration()));
    }

    static Options parse(List<String> words, Path root, Verdicts.Kind kind) {
        require(words.size() >= 2 && words.size() % 2 == 0, "Give a first seed, a count, and a value for each option.");
        long firstSeed = Long.parseLong(words.get(0));
        int count = Integer.parseInt(words.get(1));
        int jobs = Math.min(count, 40);
        Duration duration = kind.duration();
        Path out = root.resolve("target/" + kind.script() + "/" + firstSeed);
        Path launcher = root;
        for (int i = 2; i < words.size(); i += 2) {
            String value = words.get(i + 1);
            switch (words.get(i)) {
                case "--jobs" -> jobs = Integer.parseInt(value);
                case "--duration" -> duration = Durations.parse(value).orElse(Duration.ZERO);
                case "--out" -> out = Path.of(value);
                case "--pgsoak" -> launcher = Path.of(value);
                default -> throw new IllegalArgumentException("There is no option " + words.get(i) + ".");
            }
        }
        launcher = Files.isDirectory(launcher) ? launcher.resolve("pgsoak") : launcher;
        require(firstSeed >= 0 && count > 0 && jobs > 0, "The seed may not be negative, nor the count or the jobs 0.");
        require(duration.toSeconds() >= 20, "The duration must be 20s or more, such as 31m.");
        require(Files.isExecutable(launcher), "There is no launcher " + launcher + ".");
        Options options =
                new Options(firstSeed, count, jobs, duration, out.toAbsolutePath(), launcher.toAbsolutePath());
        for (long seed : options.seeds()) {
            require(Files.notExists(options.folder(seed)), options.folder(seed) + " exists. Give another --out.");
        }
        return options;
    }

    long[] seeds() {
        return LongStream.range(firstSeed, firstSeed + count).toArray();
    }

    Path folder(long seed) {
        return out.resolve("seed-" + seed);
    }

    private static void require(boolean condition, String lastError) {
        if (!condition) {
            throw new IllegalArgumentException(lastError);
        }
    }
}
