package io.pgsoak.bench.verdicts;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import io.pgsoak.postgres.server.ServerFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Runs pgsoak on loads drawn from seeds, and scores its verdicts against what the servers themselves show. */
public final class Verdicts {
    private Verdicts() {}

    /** Prints the results of the seeds in some folders, and returns whether they meet the targets. */
    interface Scoring {
        boolean score(List<Path> folders) throws IOException;
    }

    /** What a script of {@code src/bench} does with the seeds. */
    record Kind(String script, Duration duration, Seeds seeds, Scoring scoring) {
        /** One run of each load. */
        static Kind ofRuns(String script, Duration duration, BiFunction<Long, Duration, Load> loads, Scoring scoring) {
            return new Kind(
                    script,
                    duration,
                    (options, template, seed) -> {
                        new Trial(
                                        loads.apply(seed, options.duration()),
                                        options.launcher(),
                                        template,
                                        options.folder(seed))
                                .run();
                        return Result.read(options.folder(seed)).mark();
                    },
                    scoring);
        }
    }

    /** Does one seed, given a server to copy, and returns a word on how it went. */
    interface Seeds {
        String run(Options options, Path template, long seed) throws IOException, InterruptedException;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        main(arguments, Kind.ofRuns("verdicts", Duration.ofMinutes(31), Load::draw, Verdicts::score));
    }

    static void main(String[] arguments, Kind kind) throws IOException, InterruptedException {
        ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.ERROR);
        List<String> words = List.of(arguments);
        if (words.contains("--help")) {
            System.out.print(Options.usage(kind));
            return;
        }
        try {
            List<Path> folders = words.size() == 2 && words.get(0).equals("--table")
                    ? folders(Path.of(words.get(1)))
                    : run(Options.parse(words, Path.of(System.getProperty("root", ".")), kind), kind);
            System.exit(kind.scoring.score(folders) ? 0 : 1);
        } catch (IllegalArgumentException e) {
            System.err.print(e.getMessage() + "\n" + Options.usage(kind));
            System.exit(2);
        } catch (InterruptedException e) {
            System.err.println("Stopped.");
        }
    }

    private static List<Path> run(Options options, Kind kind) throws IOException, InterruptedException {
        Path template = options.out().resolve("template-" + options.firstSeed());
        ServerFiles.createParent(template);
        ExecutorService pool = Executors.newFixedThreadPool(options.jobs());
        CountDownLatch cleanedUp = new CountDownLatch(1);
        interruptOnSignal(cleanedUp);
        try {
            Server.createTemplate(template);
            for (long seed : options.seeds()) {
                pool.execute(() -> runSeed(options, template, kind, seed));
            }
            pool.shutdown();
            pool.awaitTermination(Long.MAX_VALUE, TimeUnit.SECONDS);
        } finally {
            try {
                pool.shutdownNow();
                pool.awaitTermination(2, TimeUnit.MINUTES);
                ServerFiles.remove(template);
            } finally {
                cleanedUp.countDown();
            }
        }
        return Arrays.stream(options.seeds()).mapToObj(options::folder).toList();
    }

    private static void runSeed(Options options, Path template, Kind kind, long seed) {
        try {
            System.err.println("Seed " + seed + " has ended: " + kind.seeds.run(options, template, seed) + ".");
        } catch (IOException e) {
            System.err.println("Seed " + seed + " has failed: " + e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** After SIGINT or SIGTERM the JVM waits until this thread has stopped all that it started. */
    private static void interruptOnSignal(CountDownLatch cleanedUp) {
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            main.interrupt();
            try {
                cleanedUp.await();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }));
    }

    private static List<Path> folders(Path out) throws IOException {
        try (Stream<Path> files = Files.isDirectory(out) ? Files.list(out) : Stream.empty()) {
            List<Path> folders =
                    files.filter(file -> Files.exists(file.resolve("run.yml"))).toList();
            if (folders.isEmpty()) {
                throw new IllegalArgumentException("There are no seeds in " + out + ".");
            }
            return folders;
        }
    }

    private static boolean score(List<Path> folders) throws IOException {
        List<Result> results = new ArrayList<>();
        for (Path folder : folders) {
            results.add(Result.read(folder));
        }
        results.sort(Comparator.comparingLong(result -> result.truth().seed()));
        Score score = new Score(results);
        System.out.print(score.render());
        return score.met();
    }
}
