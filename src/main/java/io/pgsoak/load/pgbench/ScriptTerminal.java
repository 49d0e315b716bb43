package io.pgsoak.load.pgbench;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import io.pgsoak.load.pgbench.script.PgbenchScript;
import io.pgsoak.load.pgbench.script.ScriptCommand;
import io.pgsoak.load.pgbench.script.ScriptException;
import io.pgsoak.load.pgbench.script.Values;
import io.pgsoak.load.pgbench.script.Variables;
import io.pgsoak.load.workload.Terminal;
import io.pgsoak.load.workload.TransactionRunner;
import io.pgsoak.load.workload.XidLedger;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.SqlStates;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One client, which draws a script for each transaction. Its variables last from one to the next. */
final class ScriptTerminal implements Terminal {
    /** The SQLSTATE of a script's own mistakes: an invalid value. */
    private static final String SCRIPT_ERROR = "22000";

    /** Multiples of this spread evenly, so that a rare script comes as often as it should in any stretch of a run. */
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private final PgbenchConfig config;
    private final String schema;
    private final SplittableRandom random;
    private final long totalWeight;
    private final Variables scope;
    private final Line primary = new Line();
    private final XidLedger ledger;
    private final ScriptTimers timers;
    private final @Nullable AtomicLong turns;
    private int drawn;
    private long seed;

    /** Where the server's transaction that is under way will be counted; null between two. A script may have several. */
    private XidLedger.@Nullable Mark mark;

    private boolean wrote;

    ScriptTerminal(
            PgbenchConfig config,
            String schema,
            Map<String, Object> variables,
            XidLedger ledger,
            ScriptTimers timers,
            @Nullable AtomicLong turns,
            SplittableRandom random) {
        this.ledger = ledger;
        this.timers = timers;
        this.turns = turns;
        this.config = config;
        this.schema = schema;
        scope = new Variables(variables, random);
        this.random = random;
        totalWeight =
                config.parts().stream().mapToLong(PgbenchConfig.Part::weight).sum();
    }

    @Override
    public void attach(Connection connection) throws SQLException {
        primary.attach(connection);
    }

    @Override
    public void attachShared(Connection connection) throws SQLException {
        primary.attachShared(connection);
    }

    @Override
    public Optional<TransactionRunner> reader() {
        return config.parts().stream().anyMatch(PgbenchConfig.Part::onlyReads)
                ? Optional.of(new Line())
                : Optional.empty();
    }

    @Override
    public boolean onlyReads() {
        return config.parts().get(drawn).onlyReads();
    }

    @Override
    public int next() {
        drawn = 0;
        for (long left = turns == null
                        ? random.nextLong(totalWeight)
                        : Math.multiplyHigh((turns.incrementAndGet() * GOLDEN_RATIO) >>> 1, 2 * totalWeight);
                left >= config.parts().get(drawn).weight();
                drawn++) {
            left -= config.parts().get(drawn).weight();
        }
        seed = random.nextLong();
        return drawn;
    }

    @Override
    public Outcome execute() throws SQLException {
        return primary.execute();
    }

    /** One of its connections, with the scripts as they are run there. */
    private final class Line implements TransactionRunner {
        private @Nullable ScriptSession session;
        private List<PgbenchScript> scripts = List.of();

        @Override
        public void attach(Connection connection) throws SQLException {
            Optional<String> path = ScriptSession.searchFirst(connection, schema);
            session = new ScriptSession(connection, config.protocol());
            path.ifPresent(session::keepSearchPath);
            scripts = Lists.transform(config.parts(), PgbenchConfig.Part::script);
        }

        @Override
        public void attachShared(Connection connection) throws SQLException {
            if (!config.isAllBuiltIn() && (config.needsTables() || config.setUp() != null)) {
                ScriptSession.requireOnPath(connection, schema);
            }
            session = new ScriptSession(connection, config.protocol());
            if (scripts.isEmpty()) {
                scripts = config.parts().stream()
                        .map(part -> part.qualified(schema))
                        .toList();
            }
        }

        @Override
        public Outcome execute() throws SQLException {
            return run(scripts.get(drawn), requireNonNull(session));
        }
    }

    /** An attempt that fails leaves the variables as they were, and the next draws the same numbers. */
    private Outcome run(PgbenchScript script, ScriptSession open) throws SQLException {
        List<ScriptCommand> steps = script.steps();
        scope.begin(new SplittableRandom(seed));
        mark = null;
        int at = 0;
        try {
            while (at < steps.size()) {
                at = perform(steps.get(at), at + 1, open);
            }
            open.finish();
        } catch (SQLException | ScriptException e) {
            if (SqlStates.isConnectionLoss(e)) {
                throw e;
            }
            open.recover();
            String place = script.file().replaceFirst("(?s).*/", "") + ":"
                    + steps.get(Math.min(at, steps.size() - 1)).line();
            throw new SQLException(
                    place + ": " + Failures.describe(e), e instanceof ScriptException ? SCRIPT_ERROR : SqlStates.of(e));
        }
        scope.keep();
        return Outcome.COMMITTED;
    }

    /** Returns the index of the step that follows. */
    private int perform(ScriptCommand step, int next, ScriptSession open) throws SQLException {

        if (step instanceof ScriptCommand.Send send) {
            if (mark == null) {
                mark = ledger.mark();
                wrote = false;
            }
            long began = System.nanoTime();
            wrote = (open.send(send, scope) || wrote) && !send.sql().mayRollBack();
            timers.record(drawn, next - 1, System.nanoTime() - began);
            countCommit(open);
        } else if (step instanceof ScriptCommand.Assign assign) {
            scope.set(assign.variable(), assign.value().evaluate(scope));
        } else if (step instanceof ScriptCommand.Branch branch) {
            return Values.isTrue(branch.condition().evaluate(scope)) ? next : branch.otherwise();
        } else if (step instanceof ScriptCommand.Jump jump) {
            return jump.target();
        } else if (step instanceof ScriptCommand.Pipeline pipeline) {
            open.pipeline(pipeline.open());
            countCommit(open);
        } else if (step instanceof ScriptCommand.Sleep sleep) {
            sleep(LongMath.saturatedMultiply(Values.whole(sleep.amount().evaluate(scope)), sleep.nanosEach()));
        }
        return next;
    }

    private void countCommit(ScriptSession open) {
        if (mark != null && open.isIdle()) {
            if (!onlyReads()) {
                mark.acknowledge(wrote);
            }
            mark = null;
        }
    }

    /** {@code Thread.sleep} would round to whole milliseconds. */
    private static void sleep(long nanos) {
        long began = System.nanoTime();
        for (long left = nanos; left > 0; left = nanos - (System.nanoTime() - began)) {
            LockSupport.parkNanos(left);
        }
    }
}
