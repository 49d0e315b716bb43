package io.pgsoak.bench.verdicts;

import static io.pgsoak.bench.verdicts.Result.INCONCLUSIVE;
import static io.pgsoak.bench.verdicts.Result.NO_VERDICT;
import static io.pgsoak.bench.verdicts.Result.SUSTAINABLE;
import static io.pgsoak.bench.verdicts.Result.UNSUSTAINABLE;

import java.util.List;

/** The results against the targets. A flagged seed counts as what it was meant to be. */
record Score(List<Result> results) {
    private static final String HEAD = """
            | Seed | Server | Shapes | Faults or look-alikes | Truth | Evidence | Verdict | Checks not ok | Result |
            |---|---|---|---|---|---|---|---|---|
            """;

    record Target(String text, long count, long of, boolean met) {}

    List<Target> targets() {
        long bad = results.stream().filter(result -> result.truth().bad()).count();
        long healthy = results.size() - bad;
        long missed = count(true, SUSTAINABLE);
        long blamed = count(false, UNSUSTAINABLE);
        long passed = count(false, SUSTAINABLE);
        long broken = count(true, NO_VERDICT) + count(false, NO_VERDICT);
        return List.of(
                new Target("Bad runs called sustainable (none may be)", missed, bad, missed == 0),
                new Target("Healthy runs called unsustainable (none may be)", blamed, healthy, blamed == 0),
                new Target(
                        "Healthy runs called sustainable (90% must be)", passed, healthy, 10 * passed >= 9 * healthy),
                new Target("Runs without a verdict (none may be)", broken, results.size(), broken == 0));
    }

    boolean met() {
        return targets().stream().allMatch(Target::met);
    }

    /** In Markdown. */
    String render() {
        StringBuilder text = new StringBuilder(HEAD);
        results.forEach(result -> text.append(row(result)));
        text.append('\n');
        for (Target target : targets()) {
            text.append("- %s: %d of %d, %s\n"
                    .formatted(target.text(), target.count(), target.of(), target.met() ? "met" : "MISSED"));
        }
        List<Long> flagged = results.stream()
                .map(Result::truth)
                .filter(truth -> !truth.flags().isEmpty())
                .map(Truth::seed)
                .toList();
        return text
                + "- Inconclusive: %d bad, %d healthy\n"
                        .formatted(count(true, INCONCLUSIVE), count(false, INCONCLUSIVE))
                + "- Flagged seeds, counted as they were meant: " + (flagged.isEmpty() ? "none" : flagged) + "\n";
    }

    private long count(boolean bad, String verdict) {
        return results.stream()
                .filter(result ->
                        result.truth().bad() == bad && result.verdict().equals(verdict))
                .count();
    }

    private static String row(Result result) {
        Truth truth = result.truth();
        String flags = truth.flags().isEmpty() ? "" : " (FLAGGED: " + String.join("; ", truth.flags()) + ")";
        List<String> cells = List.of(
                Long.toString(truth.seed()),
                truth.server(),
                String.join(", ", truth.shapes()),
                String.join(", ", truth.bad() ? truth.faults() : truth.lookAlikes()),
                (truth.bad() ? "bad" : "healthy") + flags,
                String.join("; ", truth.evidence()),
                result.verdict(),
                String.join(", ", result.checks()),
                result.mark());
        return "| " + String.join(" | ", cells).replace('\n', ' ') + " |\n";
    }
}
