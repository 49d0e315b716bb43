package io.pgsoak.diagnosis.projection;

import static io.pgsoak.diagnosis.projection.VacuumSetting.AUTOVACUUM_NAPTIME;
import static io.pgsoak.diagnosis.projection.VacuumSetting.AUTOVACUUM_VACUUM_SCALE_FACTOR;
import static io.pgsoak.diagnosis.projection.VacuumSetting.VACUUM_FAILSAFE_AGE;

import io.pgsoak.diagnosis.projection.Range.Bound;
import io.pgsoak.diagnosis.projection.TableModel.Obstacle;
import io.pgsoak.model.IdKind;
import io.pgsoak.model.RelationNames;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One table's rows and sizes as time goes on. Times are seconds since the run's last sample. */
final class SimulatedTable {
    /** A table is behind once its dead rows outnumber its live ones, these, and those of so many seconds. */
    private static final double MIN_BEHIND_ROWS = 10_000;

    private static final double BEHIND_SECONDS = 900;

    final TableModel model;
    final VacuumSettings settings;
    final TableAges ages;
    /** Of its heap, and then of its indexes. */
    final double[] bytes;

    /** Whether a worker is at it. */
    boolean taken;
    /** Whether it is simulated all through the present step. */
    boolean hasLongCycle;
    /** When its last freeze ended; infinite during one. */
    double freezingUntil;
    /** The most dead rows that it has had. */
    double peakDeadRows;

    private final Bound bound;
    private final double rate;
    private final double growth;
    private final double deaths;
    private final double inserts;
    private final double hotUpdates;
    /** None for a TOAST table, which is never analyzed. */
    private final double analyzedChanges;

    private final double passFactor;

    /** The time that was skipped while it went through cycles like those before. Its own clock leaves that out. */
    private double skipped;
    // These five are by its own clock.
    private double vacuumBegan;
    private double deadSince;
    private double vacuumedAt;
    private double analyzedAt;
    private double manualAt;

    /** Dead rows that were left at {@link #deadSince}. */
    private double deadLeft;
    /** The live rows as the planner last knew them, which the thresholds go by. */
    private double plannerRows;

    private double lastCycle;
    private double dueAfter;

    SimulatedTable(TableModel model, ServerModel server, VacuumSettings ofServer, Bound bound) {
        this.model = model;
        this.bound = bound;
        settings = ofServer.with(model.options());
        rate = server.rate();
        TableModel.Writes writes = model.writes();
        double factor = rate * Range.around(1, writes.doubt()).at(bound);
        growth = rate * writes.growth().at(bound);
        deaths = factor * writes.deaths();
        inserts = factor * writes.inserts();
        hotUpdates = factor * writes.hotUpdates();
        analyzedChanges = RelationNames.isToast(model.name()) ? 0 : inserts + deaths + hotUpdates;
        passFactor = Range.around(1, model.calibration().doubt()).at(bound);
        ages = new TableAges(model, server, settings);
        bytes = model.relations().stream().mapToDouble(Space::bytes).toArray();
        deadLeft = model.deadRows();
        peakDeadRows = deadLeft;
        vacuumedAt = -model.vacuuming().secondsSinceLast();
        vacuumBegan = vacuumedAt;
        manualAt = vacuumedAt;
        analyzedAt = Math.max(vacuumedAt, -settings.get(AUTOVACUUM_NAPTIME));
        plan(0);
    }

    double rows(double now) {
        return Math.max(0, model.rows() + growth * now);
    }

    double deadRows(double now) {
        double dead = deadLeft + deaths * (now - skipped - deadSince);
        double every = model.vacuuming().manualSeconds();
        // VACUUM commands come between the simulation's steps too.
        return now > every && obstacle() != Obstacle.HORIZON ? Math.min(dead, deaths * every) : dead;
    }

    double totalBytes() {
        return Arrays.stream(bytes).sum();
    }

    /** Since when it has had far more dead rows than a healthy table; infinite if it has not. */
    double behindSince(double now) {
        boolean neverCleaned = obstacle() == Obstacle.HORIZON
                || (Double.isInfinite(cycleSeconds(now))
                        && Double.isInfinite(model.vacuuming().manualSeconds()));
        // Where nothing will ever clean it, twice the stock threshold is enough to know.
        double share = neverCleaned ? 2 * AUTOVACUUM_VACUUM_SCALE_FACTOR.stock : 1;
        double healthy = Math.max(MIN_BEHIND_ROWS, share * Math.max(rows(now), deaths * BEHIND_SECONDS));
        // A backlog that it began with, and gets rid of, does not count.
        double over = (neverCleaned || peakDeadRows > model.deadRows() + deaths * BEHIND_SECONDS ? peakDeadRows : 0)
                - healthy;
        return over > 0 && deaths > 0 ? Math.max(0, now - over / deaths) : Double.POSITIVE_INFINITY;
    }

    /** Whether autovacuum would take it up now. */
    boolean isDue(double now) {
        return obstacle() != Obstacle.LOCK && (ages.mustFreeze(now) || needsVacuum(now) || needsAnalyze(now));
    }

    /** How long a cycle of filling up and being vacuumed takes, at the least. */
    double cycleSeconds(double now) {
        return isCounted() && obstacle() == Obstacle.NONE
                ? Math.max(Math.max(dueAfter, lastCycle), now - skipped - vacuumedAt)
                : Double.POSITIVE_INFINITY;
    }

    /** Leaves out time in which it went through cycles like its last. */
    void skip(double seconds) {
        skipped += seconds;
    }

    /**
     * The vacuum that is due; null if only an analyze is.
     *
     * @param heldSeconds for how long another worker's analyze has held the horizon
     */
    @Nullable
    Job vacuum(double now, double heldSeconds, Buffers buffers) {
        return ages.mustFreeze(now) || needsVacuum(now) ? vacuumAnyway(now, heldSeconds, buffers) : null;
    }

    Job vacuumAnyway(double now, double heldSeconds, Buffers buffers) {
        grow(now);
        double dead = deadRows(now);
        double removable = obstacle() == Obstacle.HORIZON ? 0 : Math.max(0, dead - deaths * heldSeconds);
        double seconds = now - skipped - vacuumBegan;
        vacuumBegan = now - skipped - heldSeconds;
        IdKind freezing = ages.freezing(now);
        double unfrozen = freezing == null ? 0 : unfrozenPages(now);
        Pass.Cache cache = buffers.of(model);
        Pass pass =
                Pass.vacuum(contents(now, removable, dead, seconds, unfrozen), settings, model.calibration(), cache);
        Job job = job(pass, cache, now, removable, freezing);
        if (freezing == null) {
            lastCycle = Math.max(lastCycle, job.seconds(1, now));
        } else {
            freezingUntil = Double.POSITIVE_INFINITY;
        }
        return job;
    }

    @Nullable
    Job analyze(double now, Buffers buffers) {
        if (!needsAnalyze(now)) {
            return null;
        }
        Pass.Cache cache = buffers.of(model);
        double unread = now - skipped - Math.max(analyzedAt, vacuumBegan);
        return job(analyzePass(now, unread, cache), cache, now, Job.ANALYZE, null);
    }

    void finish(Job job, double now) {
        double clock = now - skipped;
        if (job.isAnalyze()) {
            analyzedAt = clock;
        } else {
            grow(now);
            deadLeft = Math.max(0, deadRows(now) - job.removed);
            lastCycle = clock - vacuumedAt;
            deadSince = clock;
            vacuumedAt = clock;
            if (job.freezing != null) {
                ages.freeze(job.began, now);
                freezingUntil = now;
            }
        }
        plan(now);
    }

    /** Carries out a VACUUM command, if its time has come. It is not throttled, so its time is left out. */
    void vacuumManually(double now) {
        double every = model.vacuuming().manualSeconds();
        double since = now - skipped - manualAt;
        if (since >= every && obstacle() != Obstacle.HORIZON) {
            grow(now);
            manualAt = now - skipped;
            deadLeft = 0;
            deadSince = manualAt;
            vacuumBegan = manualAt;
            vacuumedAt = manualAt;
            if (ages.freezing(now) != null) {
                ages.freeze(now, now);
            }
        }
    }

    /** Hears that the horizon has been held for some time, in which no update was pruned. */
    void held(double now, double seconds) {
        double rowBytes = model.heap().rowBytes().at(Bound.LIKELY);
        bytes[0] = Math.max(bytes[0], rowBytes * (rows(now) + (deaths + hotUpdates) * seconds));
    }

    /** Brings the sizes up to date. */
    void grow(double now) {
        // Cycles that were skipped have got longer with the table.
        double dead = Math.max(
                deadRows(now),
                skipped > 0 && isCounted() && deaths > 0
                        ? deaths
                                * Math.min(
                                        thresholdSeconds(rows(now), now),
                                        model.vacuuming().manualSeconds())
                        : 0);
        peakDeadRows = Math.max(peakDeadRows, dead);
        double moreRows = rows(now) - model.rows();
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = Math.max(bytes[i], model.relations().get(i).needed(moreRows, dead, rate * now, bound));
        }
    }

    /** What it takes to vacuum and analyze it as often as it falls due, at its present size. */
    Demand demand(double now, Buffers buffers) {
        return demand(now, Math.max(settings.get(AUTOVACUUM_NAPTIME), thresholdSeconds(rows(now), now)), buffers);
    }

    /** The same for one vacuum in so many seconds. */
    Demand demand(double now, double cycle, Buffers buffers) {
        double nap = settings.get(AUTOVACUUM_NAPTIME);
        double analyzes = 1
                / Math.max(
                        nap, model.copies() * settings.analyzeThreshold(rows(now) / model.copies()) / analyzedChanges);
        Pass.Cache cache = buffers.of(model);
        Demand demand =
                demand(analyzePass(now, analyzes > 0 ? Math.min(cycle, 1 / analyzes) / 2 : 0, cache), cache, analyzes);
        if (Double.isFinite(cycle)) {
            Pass.Table contents = contents(now, deaths * cycle, deaths * cycle, cycle, 0);
            return demand.plus(demand(Pass.vacuum(contents, settings, model.calibration(), cache), cache, 1 / cycle));
        }
        return demand;
    }

    /** Those that have been written since the last freeze, or were too young for it. */
    private double unfrozenPages(double now) {
        double pages = bytes[0] / Pass.PAGE_BYTES;
        double seconds = ages.unfrozenSeconds(now);
        if (Double.isInfinite(seconds)) {
            return pages;
        }
        double appended = pages * inserts * seconds / Math.max(1, rows(now) + peakDeadRows);
        double changed = (deaths + hotUpdates) * seconds * model.calibration().scatter();
        return Math.min(pages, Math.max(appended, Pass.touched(pages, changed)));
    }

    private Demand demand(Pass pass, Pass.Cache cache, double perSecond) {
        Job job = job(pass, cache, 0, 0, null);
        return new Demand(
                perSecond * passFactor * model.copies() * pass.cost(settings, cache.missShare()),
                perSecond * job.sleepSeconds,
                perSecond * job.workSeconds,
                perSecond > 0 ? job.sleepSeconds + job.workSeconds : 0);
    }

    private Job job(Pass pass, Pass.Cache cache, double now, double removed, @Nullable IdKind freezing) {
        double factor = passFactor * model.copies();
        return new Job(
                this,
                now,
                factor * pass.sleepSeconds(settings, cache.missShare()),
                factor * pass.accesses() * model.calibration().pageSeconds(),
                removed,
                freezing,
                freezing == null ? Double.POSITIVE_INFINITY : ages.timeOf(settings.get(VACUUM_FAILSAFE_AGE)),
                model.copies() * pass.heapPages() * Pass.PAGE_BYTES,
                model.copies() * pass.dirtied() * Pass.PAGE_BYTES);
    }

    /** Takes the seconds of writes that no vacuum has read yet. */
    private Pass analyzePass(double now, double seconds, Pass.Cache cache) {
        return Pass.analyze(contents(now, 0, deaths * seconds, seconds, 0), settings, model.calibration(), cache);
    }

    /** Of one of its copies. */
    private Pass.Table contents(double now, double removable, double dead, double seconds, double unfrozenPages) {
        double indexBytes = 0;
        for (int i = 1; i < bytes.length; i++) {
            indexBytes += bytes[i];
        }
        double share = 1.0 / model.copies();
        return new Pass.Table(
                share * bytes[0] / Pass.PAGE_BYTES,
                share * indexBytes / Pass.PAGE_BYTES,
                share * (rows(now) + Math.max(dead, peakDeadRows)),
                share * removable,
                share * (dead + hotUpdates * seconds),
                share * inserts * seconds,
                seconds,
                share * unfrozenPages);
    }

    private void plan(double now) {
        plannerRows = rows(now);
        dueAfter = thresholdSeconds(plannerRows, now);
    }

    /** How long it takes from a vacuum that leaves nothing until the next is due. */
    private double thresholdSeconds(double rows, double now) {
        return Math.min(
                deaths > 0 ? deadThreshold(rows) / deaths : Double.POSITIVE_INFINITY,
                inserts > 0 ? insertThreshold(rows, now) / inserts : Double.POSITIVE_INFINITY);
    }

    private double deadThreshold(double rows) {
        return model.copies() * settings.deadThreshold(rows / model.copies());
    }

    private double insertThreshold(double rows, double now) {
        double unfrozen = Math.min(rows, (inserts + deaths + hotUpdates) * ages.unfrozenSeconds(now));
        return model.copies() * settings.insertThreshold(rows / model.copies(), unfrozen / model.copies());
    }

    private boolean needsVacuum(double now) {
        return isCounted()
                && (deadRows(now) > deadThreshold(plannerRows)
                        || (inserts > 0 && inserts * (now - skipped - vacuumedAt) > insertThreshold(plannerRows, now)));
    }

    private boolean needsAnalyze(double now) {
        return isCounted()
                && analyzedChanges * (now - skipped - analyzedAt)
                        > model.copies() * settings.analyzeThreshold(plannerRows / model.copies());
    }

    private boolean isCounted() {
        return settings.isEnabled() && obstacle() != Obstacle.STATISTICS_RESETS;
    }

    private Obstacle obstacle() {
        return model.vacuuming().obstacle();
    }
}
