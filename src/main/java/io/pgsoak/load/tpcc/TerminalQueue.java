package io.pgsoak.load.tpcc;

import static java.util.Objects.requireNonNull;

import io.pgsoak.config.LoadConfig;
import io.pgsoak.load.workload.DueTimes;
import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The terminals that share the clients' connections, in the order in which they fall due. A terminal is an entry in
 * this queue and nothing more: it has no thread, and costs nothing while it keys in or thinks.
 *
 * <p>A free client takes the first terminal and waits for it. One that puts a terminal back takes the first again, so
 * no terminal waits in the queue while a client waits for a later one.
 */
final class TerminalQueue {
    /** Clause 5.2.5.4 cuts a think time off at so many times its mean. */
    private static final int MAX_THOUGHT = 10;

    /** A terminal's next transaction. Its time leaves out {@link #postponedNanos}. */
    private record Turn(long dueNanos, int terminal, TransactionType type) {}

    private final LoadConfig.Terminals waits;
    private final Weights weights;
    private final PriorityQueue<Turn> queue;
    private long sinceNanos;
    private long postponedNanos;

    TerminalQueue(int size, LoadConfig.Terminals waits, Weights weights, Duration rampUp, TpccRandom tpccRandom) {
        this.waits = waits;
        this.weights = weights;
        queue = new PriorityQueue<>(size + 1, Comparator.comparingLong(Turn::dueNanos));
        for (int terminal = 0; terminal < size; terminal++) {
            queue.add(first(terminal, rampUp.toNanos() / size * terminal, tpccRandom));
        }
    }

    /** One client's place at the queue. */
    Slot slot(TpccRandom tpccRandom) {
        return new Slot(tpccRandom);
    }

    /** It holds one terminal from a claim to its release. */
    final class Slot implements DueTimes {
        private final TpccRandom tpccRandom;
        private @Nullable Turn turn;

        private Slot(TpccRandom tpccRandom) {
            this.tpccRandom = tpccRandom;
        }

        @Override
        public long claim(long nowNanos, long since) {
            synchronized (TerminalQueue.this) {
                turn = queue.poll();
                if (turn == null) {
                    return NOTHING;
                }
                if (since > sinceNanos) {
                    // After a pause all go on from where they were, rather than all at once.
                    sinceNanos = since;
                    postponedNanos = Math.max(postponedNanos, since - turn.dueNanos);
                }
                return turn.dueNanos + postponedNanos;
            }
        }

        @Override
        public void release(long nowNanos, boolean tried) {
            Turn held = requireNonNull(turn);
            TransactionType next = weights.draw(tpccRandom);
            long wait = waitNanos(held.type, next, tpccRandom);
            synchronized (TerminalQueue.this) {
                queue.add(tried ? new Turn(nowNanos - postponedNanos + wait, held.terminal, next) : held);
            }
            turn = null;
        }

        /** The number of the terminal that it holds, from 0. */
        int terminal() {
            return requireNonNull(turn).terminal;
        }

        TransactionType type() {
            return requireNonNull(turn).type;
        }
    }

    /**
     * A terminal starts at a random moment of a wait, as if it had long been at work. Otherwise the fixed keying times
     * would send the crowd in waves. A long wait is the likelier to be met, in proportion to its length.
     */
    private Turn first(int terminal, long startNanos, TpccRandom tpccRandom) {
        TransactionType slowest = TransactionType.NEW_ORDER;
        long longest = nanos(slowest, MAX_THOUGHT, slowest);
        while (true) {
            TransactionType type = weights.draw(tpccRandom);
            long wait = waitNanos(weights.draw(tpccRandom), type, tpccRandom);
            long moment = (long) (tpccRandom.fraction() * (double) longest);
            if (moment <= wait) {
                return new Turn(startNanos + moment, terminal, type);
            }
        }
    }

    private long waitNanos(TransactionType last, TransactionType next, TpccRandom tpccRandom) {
        return nanos(last, Math.min(MAX_THOUGHT, -Math.log(1 - tpccRandom.fraction())), next);
    }

    private long nanos(TransactionType last, double thought, TransactionType next) {
        return (long) (1e9
                * (thought * last.meanThinkSeconds() * waits.thinkTime() + next.keyingSeconds() * waits.keyingTime()));
    }
}
