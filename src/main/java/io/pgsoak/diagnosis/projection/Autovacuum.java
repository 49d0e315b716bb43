package io.pgsoak.diagnosis.projection;

import static io.pgsoak.diagnosis.projection.VacuumSetting.AUTOVACUUM_MAX_WORKERS;
import static io.pgsoak.diagnosis.projection.VacuumSetting.AUTOVACUUM_NAPTIME;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The launcher and its workers. Once in each nap the launcher starts a worker, if one is free. That lists the tables that are
 * due, and vacuums and analyzes them in turn, sharing the cost budget with the other workers.
 *
 * <p>A month has too many naps to go through. So once a step of 1/{@value #STEPS_PER_ELAPSED} of the time so far is longer
 * than a nap, only its first nap is simulated in full. In the rest of it, the tables with short cycles are taken to repeat
 * themselves and to use as much of the budget as they have of late, and only those with long cycles go on. While these keep
 * every worker busy or hold the horizon, dead rows pile up in all.
 */
final class Autovacuum {
    private static final int STEPS_PER_ELAPSED = 100;
    /** A cycle is long if it takes this many steps. */
    private static final int LONG_CYCLE_STEPS = 16;
    /** How much the last nap counts in the share of the budget that short cycles take. */
    private static final double SMOOTHING = 0.2;

    private static final double MAX_SHORT_SHARE = 0.9;
    /** The tables hear of a hold on the horizon once it is this much longer than any before. */
    private static final double HOLD_STEP = 1.02;

    private static final class Worker {
        final Deque<SimulatedTable> tables = new ArrayDeque<>();

        @Nullable
        Job job;
    }

    private final List<SimulatedTable> tables;
    private final Buffers buffers;
    private final double nap;
    private final int maxWorkers;
    private final BiConsumer<Job, Double> onFreeze;
    private final List<Worker> workers = new ArrayList<>();

    private double now;
    private double step;
    private double napEnds;
    private double nextLaunch;
    private double shortShare;
    private double shortSeconds;
    private double longestHold;

    /** Takes who hears of each freeze that ends, with the time. */
    Autovacuum(
            List<SimulatedTable> tables, VacuumSettings settings, Buffers buffers, BiConsumer<Job, Double> onFreeze) {
        this.tables = tables;
        this.buffers = buffers;
        this.onFreeze = onFreeze;
        nap = settings.get(AUTOVACUUM_NAPTIME);
        maxWorkers = (int) settings.get(AUTOVACUUM_MAX_WORKERS);
        step = nap;
        napEnds = nap / 2;
        nextLaunch = napEnds;
        tables.stream()
                .filter(table -> table.model.vacuuming().runningSeconds() > 0)
                .limit(maxWorkers)
                .forEach(this::resume);
    }

    /** A vacuum that was running when the run ended. However long it has taken already, it has some way to go. */
    private void resume(SimulatedTable table) {
        double running = table.model.vacuuming().runningSeconds();
        Job job = table.vacuumAnyway(0, running, buffers);
        job.left = Math.max(0.2, 1 - running / job.seconds(1, 0));
        Worker worker = new Worker();
        worker.job = job;
        table.taken = true;
        workers.add(worker);
    }

    void runUntil(double end) {
        while (now < end && !tables.isEmpty()) {
            if (now >= nextLaunch) {
                shortShare += SMOOTHING * (shortSeconds / nap - shortShare);
                shortSeconds = 0;
                step = Math.max(nap, now / STEPS_PER_ELAPSED);
                napEnds = now + nap;
                nextLaunch = now + step;
                for (SimulatedTable table : tables) {
                    table.vacuumManually(now);
                    table.hasLongCycle = table.cycleSeconds(now) >= LONG_CYCLE_STEPS * step;
                }
                launch(false);
            }
            if (now < napEnds) {
                work(Math.min(end, napEnds), false);
            } else {
                skip(Math.min(end, nextLaunch));
            }
        }
    }

    /** Those that are running. */
    List<Job> jobs() {
        List<Job> jobs = new ArrayList<>();
        workers.stream().filter(worker -> worker.job != null).forEach(worker -> jobs.add(worker.job));
        return jobs;
    }

    private void skip(double end) {
        double from = now;
        double unserved = 0;
        for (int more = maxWorkers - workers.size(); now < end; more--) {
            boolean launched = more > 0 && launch(true);
            unserved += work(launched ? Math.min(end, now + nap) : end, true);
        }
        for (SimulatedTable table : tables) {
            if (!table.hasLongCycle) {
                table.skip(Math.max(0, Math.min(end - from - unserved, end - table.freezingUntil)));
            }
        }
    }

    private boolean launch(boolean longOnly) {
        if (workers.size() >= maxWorkers) {
            return false;
        }
        Worker worker = new Worker();
        for (SimulatedTable table : tables) {
            if (!table.taken && (table.hasLongCycle || !longOnly) && table.isDue(now)) {
                // The order is of no account, but that a worker which goes on through a skip must have the long ones
                // first.
                if (table.hasLongCycle && step > nap) {
                    worker.tables.addFirst(table);
                } else {
                    worker.tables.addLast(table);
                }
            }
        }
        next(worker, longOnly);
        return worker.job != null && workers.add(worker);
    }

    /** Lets the workers work, and returns for how long tables with short cycles could not have been cleaned meanwhile. */
    private double work(double end, boolean longOnly) {
        double unserved = 0;
        List<Job> jobs = new ArrayList<>();
        while (now < end) {
            jobs.clear();
            int sharing = 0;
            int sharingShort = 0;
            boolean held = false;
            for (Worker worker : workers) {
                Job job = worker.job;
                if (job != null && (!longOnly || isLong(job))) {
                    jobs.add(job);
                    sharing += job.sharesBudget() ? 1 : 0;
                    sharingShort += job.sharesBudget() && !isLong(job) ? 1 : 0;
                    held |= job.isAnalyze();
                }
            }
            boolean full = jobs.size() >= maxWorkers;
            double share = (longOnly && !full ? 1 - Math.min(MAX_SHORT_SHARE, shortShare) : 1) / Math.max(1, sharing);
            double until = end;
            for (Job job : jobs) {
                until = Math.min(until, now + job.left * job.seconds(share, now));
                until = job.failsafeAt > now ? Math.min(until, job.failsafeAt) : until;
            }
            for (Job job : jobs) {
                double seconds = job.seconds(share, now);
                job.left = now + job.left * seconds <= until ? 0 : job.left - (until - now) / seconds;
            }
            unserved += full || held ? until - now : 0;
            shortSeconds += (until - now) * sharingShort / Math.max(1, sharing);
            now = until;
            for (Worker worker : workers) {
                if (worker.job != null && worker.job.left <= 0) {
                    finish(worker, worker.job, longOnly);
                }
            }
            workers.removeIf(worker -> worker.job == null);
        }
        return unserved;
    }

    private void finish(Worker worker, Job job, boolean longOnly) {
        if (job.isAnalyze() && heldSeconds() > HOLD_STEP * longestHold) {
            longestHold = heldSeconds();
            tables.forEach(table -> table.held(now, longestHold));
        }
        job.table.finish(job, now);
        if (job.freezing != null) {
            onFreeze.accept(job, now);
        }
        worker.job = job.isAnalyze() ? null : job.table.analyze(now, buffers);
        job.table.taken = worker.job != null;
        next(worker, longOnly);
    }

    /** Takes up the next table on its list that is still due, and that no other worker has. */
    private void next(Worker worker, boolean longOnly) {
        while (worker.job == null && !worker.tables.isEmpty()) {
            SimulatedTable table = worker.tables.removeFirst();
            if (!table.taken && (!longOnly || table.hasLongCycle)) {
                Job vacuum = table.vacuum(now, heldSeconds(), buffers);
                worker.job = vacuum == null ? table.analyze(now, buffers) : vacuum;
                table.taken = worker.job != null;
            }
        }
    }

    /** Unlike a vacuum, an analyze has a snapshot. */
    private double heldSeconds() {
        double held = 0;
        for (Worker worker : workers) {
            Job job = worker.job;
            if (job != null && job.isAnalyze()) {
                held = Math.max(held, isLong(job) ? now - job.began : (1 - job.left) * job.seconds(1, now));
            }
        }
        return held;
    }

    private static boolean isLong(Job job) {
        return job.table.hasLongCycle || job.freezing != null;
    }
}
