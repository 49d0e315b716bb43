package io.pgsoak.fuzz;

import com.google.common.base.Ascii;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.pgsoak.model.SoakException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Gives each parser damaged inputs, round after round. A round's inputs follow from the seed, the parser's name and the
 * round's number alone. It is a program of its own, so that its heap can be capped and a parser that hangs can be left.
 */
final class Fuzzer {
    /** Of the processor's time, so that a busy machine makes no difference. */
    private static final Duration SLOW = Duration.ofSeconds(5);

    private static final Duration HUNG = SLOW.multipliedBy(6);
    private static final int MAX_MESSAGE = 20_000;
    private static final Path FINDINGS = Path.of("target", "fuzz");

    private final ExecutorService worker = Executors.newSingleThreadExecutor();
    private final Thread thread = worker.submit(Thread::currentThread).get();
    private final Multiset<String> accepted = HashMultiset.create();
    private final Multiset<String> tried = HashMultiset.create();
    private final Set<String> findings = new HashSet<>();

    private Fuzzer() throws InterruptedException, ExecutionException {}

    /** Takes the seed, the minutes (0 for one round), and a pattern for the names of the parsers. */
    public static void main(String[] args) throws Exception {
        long seed = Long.parseLong(args[0]);
        long end = System.nanoTime() + (long) (Double.parseDouble(args[1]) * 60e9);
        List<Subject> subjects = Subjects.all().stream()
                .filter(subject -> subject.name().matches(args[2]))
                .toList();
        Fuzzer fuzzer = new Fuzzer();
        for (Subject subject : subjects) {
            for (byte[] valid : subject.seeds()) {
                try {
                    subject.parser().accept(valid);
                } catch (RuntimeException e) {
                    fuzzer.report(subject, valid, e);
                }
            }
        }
        boolean goesOn = !subjects.isEmpty();
        for (long round = 0; goesOn && (round == 0 || System.nanoTime() - end < 0); round++) {
            for (int i = 0; goesOn && i < subjects.size(); i++) {
                Subject subject = subjects.get(i);
                goesOn = fuzzer.round(
                        subject,
                        new SplittableRandom(
                                (seed << 48) ^ (round << 24) ^ subject.name().hashCode()));
            }
        }
        for (Subject subject : subjects) {
            System.out.printf(
                    "%-20s %9d inputs, %9d accepted%n",
                    subject.name(), fuzzer.tried.count(subject.name()), fuzzer.accepted.count(subject.name()));
        }
        System.exit(goesOn && fuzzer.findings.isEmpty() ? 0 : 1);
    }

    /** Returns false if the parser has hung. */
    private boolean round(Subject subject, SplittableRandom random) throws IOException, InterruptedException {
        Mutator mutator = new Mutator(subject.seeds(), random);
        for (int i = 0; i < subject.share(); i++) {
            if (!attempt(subject, mutator.next())) {
                return false;
            }
        }
        return true;
    }

    private boolean attempt(Subject subject, byte[] input) throws IOException, InterruptedException {
        tried.add(subject.name());
        long began = cpuNanos();
        Future<?> parsing = worker.submit(() -> subject.parser().accept(input));
        for (boolean slow = false; cpuNanos() - began < HUNG.toNanos(); ) {
            try {
                parsing.get(100, TimeUnit.MILLISECONDS);
                accepted.add(subject.name());
                return true;
            } catch (ExecutionException e) {
                if (!isClearRefusal(e.getCause())) {
                    report(subject, input, e.getCause());
                }
                return true;
            } catch (TimeoutException e) {
                if (!slow && cpuNanos() - began > SLOW.toNanos()) {
                    slow = true;
                    e.setStackTrace(thread.getStackTrace());
                    report(subject, input, e);
                }
            }
        }
        return false;
    }

    /** In words that fit a terminal, and cannot steer it. */
    private static boolean isClearRefusal(Throwable error) {
        return error instanceof SoakException refusal
                && refusal.kind() == SoakException.Kind.BAD_INPUT
                && refusal.problem().length() < MAX_MESSAGE
                && (refusal.problem() + refusal.hint()).chars().noneMatch(Character::isISOControl);
    }

    /** Once for each kind of error and place. */
    private void report(Subject subject, byte[] input, Throwable error) throws IOException {
        List<StackTraceElement> places = Arrays.stream(error.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("io.pgsoak."))
                .limit(3)
                .toList();
        if (findings.add(error.getClass() + " " + places)) {
            Path file = Files.createDirectories(FINDINGS).resolve(subject.name() + "-" + findings.size());
            System.out.printf(
                    "%s: %s%n    at %s%n",
                    Files.write(file, input),
                    Ascii.truncate(error.toString(), 300, "...").replaceAll("\\p{Cc}", "?"),
                    places);
        }
    }

    private long cpuNanos() {
        // Its replacement came with Java 19.
        @SuppressWarnings("deprecation")
        long id = thread.getId();
        return ManagementFactory.getThreadMXBean().getThreadCpuTime(id);
    }
}
