package io.pgsoak.capture.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgsoak.capture.source.SessionEvidence;
import io.pgsoak.capture.sql.Tokens;
import io.pgsoak.testing.ForEachSeed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

@ForEachSeed
class TransactionKindsTest {
    private final long seed;

    TransactionKindsTest(long seed) {
        this.seed = seed;
    }

    /** However many of the BEGINs were counted, and whatever the server's count of transactions is. */
    @Test
    void noCallIsLostOrAdded() {
        SplittableRandom random = new SplittableRandom(seed);
        for (int round = 0; round < 500; round++) {
            List<SourceStatement> statements = new ArrayList<>();
            for (int i = random.nextInt(1, 12); i > 0; i--) {
                SourceStatement statement = statement("SELECT FROM t" + i, 100 * random.nextInt(1, 8));
                statement.steps.add(new TwinStep(null, new TwinStep.Truncate(), statement.calls, 1));
                statements.add(statement);
            }
            double calls = statements.stream()
                    .mapToDouble(statement -> statement.calls)
                    .sum();
            statements.add(statement("BEGIN", random.nextInt(3) * random.nextInt(1, 1 << random.nextInt(1, 10))));
            statements.sort(Comparator.comparingDouble(statement -> -statement.calls));
            List<TransactionKinds.Kind> kinds =
                    new TransactionKinds(new SessionEvidence()).of(statements, calls * random.nextDouble(0.05, 1.2));
            assertThat(kinds.stream()
                            .flatMap(kind -> kind.steps().stream())
                            .mapToDouble(TwinStep::calls)
                            .sum())
                    .isCloseTo(calls, withinPercentage(2));
        }
    }

    private static SourceStatement statement(String sql, int calls) {
        SourceStatement statement = new SourceStatement(Tokens.of(sql));
        statement.calls = calls;
        return statement;
    }
}
