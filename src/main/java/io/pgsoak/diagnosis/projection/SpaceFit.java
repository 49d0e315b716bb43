package io.pgsoak.diagnosis.projection;

import io.pgsoak.diagnosis.projection.TableModel.Obstacle;
import io.pgsoak.diagnosis.stats.Growth;

/** Works out from a run how one heap or index takes room. */
final class SpaceFit {
    /** The method of a heap, in the place of an index's. */
    static final String HEAP = "heap";

    /** Less growth than this says nothing, since files grow by whole pages and have maps beside them. */
    private static final double MEASURABLE_BYTES = 8 * Pass.PAGE_BYTES;
    /** With fewer rows than this, the size for each is mostly that of the last page. */
    private static final double MIN_ROWS = 50;
    /** A pruned row keeps its line pointer until a vacuum, and a page has at most so many of these. */
    private static final double POINTERS = 291;

    private static final double POINTERS_WITH_WIDE_ROWS = 45;
    /** A page is pruned only when it has less room than this. */
    private static final double PRUNED_BELOW_BYTES = Pass.PAGE_BYTES / 10;
    /** A B-tree that is written at random ends up about 65% full, where a new one is 90% full. */
    private static final Range DISORDER = new Range(1, 1.2, 2);
    /** An index that is larger than this for its entries has room that it does not use again. */
    private static final double MAX_DISORDER = 2.5;
    /** One that is only appended to is no larger than this for them. */
    private static final double ORDERED = 1.15;
    /** Once every row has been written so often, what still grows steadily is not settling. */
    private static final double SETTLED_TURNOVER = 2;

    private static final double SETTLED_VACUUMS = 3;
    /** Growth is even if its slowest third has this share of its fastest. */
    private static final double EVEN = 0.8;

    /** Growth is slowing if it has under this share of its earlier pace. */
    private static final double SLOWING = 0.6;

    private static final double DRIFT_DOUBT = 1.2;
    /** Pruning may yet begin to tell, within so many times the rows that there are. */
    private static final double MAX_LOW_REACH = 50;

    private final String name;
    private final String method;
    private final Level size;
    private final Level liveSize;
    private final RowHistory table;
    private final TableModel.Writes writes;
    private final double end;
    private final double bytes;
    private final double peak;
    /** What a row takes when it is packed; NaN if that has not been measured. */
    private final double packedRow;

    private final double rowBytes;

    /** Takes its size, and what that would be if it were rebuilt, which is 0 where it is not known. */
    SpaceFit(String name, String method, Level size, Level liveSize, RowHistory table) {
        this.name = name;
        this.method = method;
        this.size = size;
        this.liveSize = liveSize;
        this.table = table;
        writes = table.writes;
        end = table.end;
        bytes = size.at(end);
        peak = table.peakDead(end);
        packedRow = liveSize.at(end) > 0 && table.rows >= MIN_ROWS ? liveSize.at(end) / table.rows : Double.NaN;
        double filled = bytes / Math.max(MIN_ROWS, table.rows + peak);
        rowBytes = Double.isNaN(packedRow)
                ? filled
                : isHeap() ? packedRow : Math.max(packedRow, Math.min(filled, MAX_DISORDER * packedRow));
    }

    Space fit() {
        double from = Math.max(table.from, table.cleanedAt);
        // In an index, the entries of new rows and of dead ones cannot be told apart while both are of a usual number.
        boolean piling = end - from >= (end - table.from) / 2
                && writes.deaths()
                        > (isHeap() || table.dead > table.rows ? 0.1 : 5)
                                * writes.growth().likely()
                && table.dead >= 0.9 * peak
                && table.dead > table.deadLevel.at(from);
        Growth growth = size.growth(from, end);
        if ((piling || table.obstacle == Obstacle.STATISTICS_RESETS) && growth.amount() > MEASURABLE_BYTES) {
            return whilePiling(from, growth);
        }
        return writes.growth().likely() > 0.2 * writes.deaths() ? whileGrowing() : whileLevel();
    }

    /** No vacuum has removed anything of late, so its growth shows what a dead row takes. */
    private Space whilePiling(double from, Growth growth) {
        double added = Math.max(0, writes.growth().likely()) * rowBytes;
        double pace = Math.max(0, growth.pace() - added);
        if (writes.deaths() <= 0) {
            // The resets come so often that the counters have missed all writes.
            return space(0, Range.around(rowBytes, 1.05), deadRows(rowBytes, 1.2), Space.Settling.NONE, drift(pace));
        }
        double each = pace / writes.deaths();
        double doubt = 1.03 + RowHistory.ERRORS * size.scatter(from, end) / growth.amount();
        Space.DeadRows dead = new Space.DeadRows(table.dead, Range.around(each, doubt), reach(each), leastBytes());
        return space(0, Range.around(rowBytes, 1.05), dead, settling(growth, 0), Space.Drift.NONE);
    }

    /** Its live rows grow, and what vacuum keeps in check grows along with them. */
    private Space whileGrowing() {
        Growth growth = size.growth(table.from, end);
        double rows = writes.growth().likely() * (end - table.from);
        double each = deadRowBytes();
        double grown = Math.max(growth.amount() / 2, growth.amount() - each * (peak - table.peakDead(table.from)));
        if (growth.amount() <= MEASURABLE_BYTES) {
            return space(
                    spare(each),
                    Range.around(rowBytes, 1.3),
                    deadRows(each, 1.3),
                    Space.Settling.NONE,
                    Space.Drift.NONE);
        }
        double measured = grown / rows;
        double doubt = Math.min(2, 1.03 + RowHistory.ERRORS * size.scatter(table.from, end) / growth.amount());
        if (isHeap()) {
            double row = writes.deaths() > 0.1 * writes.growth().likely()
                    ? Math.max(0.8 * rowBytes, Math.min(3 * rowBytes, measured))
                    : measured;
            return space(0, Range.around(row, doubt), deadRows(each, 1.3), Space.Settling.NONE, Space.Drift.NONE);
        }
        // What a B-tree grows by beyond half-empty pages is a wave of first splits, which at most doubles it.
        double row = Double.isNaN(packedRow) ? measured : Math.min(measured, DISORDER.high() * packedRow);
        double wave = Math.min(bytes, (measured - row) * 4 * rows);
        // One that gets fewer and fewer new keys, as a GIN index does, goes on getting cheaper.
        double slowing = slowing() < SLOWING ? slowing() : 1;
        return space(
                0,
                new Range(row * slowing / doubt, row * Math.sqrt(slowing), row * doubt),
                deadRows(each, 1.3),
                new Space.Settling(new Range(0, wave / 2, wave), end),
                Space.Drift.NONE);
    }

    /** Its pace of late, over its pace in as long a time before that. */
    private double slowing() {
        double earlier = size.at(table.from) - size.at(Math.max(0, 2 * table.from - end));
        return earlier > MEASURABLE_BYTES ? Math.max(0, bytes - size.at(table.from)) / earlier : 1;
    }

    /** Vacuum holds its dead rows level, or it has none. Growth that is left is either settling or goes on. */
    private Space whileLevel() {
        double each = deadRowBytes();
        double risen = Math.max(0, peak - table.peakDead(table.from));
        double explained = (each * risen) / (end - table.from)
                + Math.max(0, writes.growth().likely()) * rowBytes;
        Growth growth = size.growth(table.from, end);
        double pace = growth.pace() - explained;
        boolean steady = growth.isNotSlowing()
                && pace * growth.seconds() > MEASURABLE_BYTES
                && pace > growth.pace() / 2
                && bytes > size.at(end - growth.seconds() / 4);
        Growth live = liveSize.growth(table.from, end);
        Range row = Range.around(rowBytes, 1.2);
        if (steady && live.isNotSlowing() && live.pace() > growth.pace() / 2) {
            return space(
                    0, row, deadRows(each, 1.3), Space.Settling.NONE, new Space.Drift(Range.around(pace, 1.3), true));
        }
        boolean settled = Double.isNaN(packedRow)
                ? table.turnover >= SETTLED_TURNOVER
                : bytes > MAX_DISORDER * packedRow * (table.rows + peak);
        if (steady && !isHeap() && settled) {
            return space(0, row, deadRows(each, 1.3), Space.Settling.NONE, drift(pace));
        }
        // Pages that split for the first time come in a wave. This has grown at one pace from the start, through
        // several vacuums.
        Growth whole = size.growth(0, end);
        if (steady && !isHeap() && whole.slowest() > EVEN * whole.fastest() && table.vacuums() >= SETTLED_VACUUMS) {
            boolean sure = bytes > DISORDER.high() * packedRow * table.rows;
            Range paces = new Range(sure ? pace / DRIFT_DOUBT : 0, pace, DRIFT_DOUBT * pace);
            return space(0, row, deadRows(each, 1.3), Space.Settling.NONE, new Space.Drift(paces, false));
        }
        Space.Drift possible = steady && !isHeap() ? new Space.Drift(new Range(0, 0, pace), false) : Space.Drift.NONE;
        return space(spare(each), row, deadRows(each, 1.3), settling(growth, pace), possible);
    }

    private Space.Settling settling(Growth growth, double pace) {
        if (writes.deaths() <= 0) {
            return Space.Settling.NONE;
        }
        double turnSeconds = Math.max(end / 2, table.rows / writes.deaths());
        // What has grown of late has about as much again to go, at a pace that falls.
        double lately = Math.max(0, Math.min(pace, growth.latest())) * Math.min(end, turnSeconds);
        double packed = Double.isNaN(packedRow) || isHeap() ? 0 : packedRow * (table.rows + peak);
        double unsettled = Math.exp(-table.turnover);
        // Where new rows replace old ones, it ends up as full as the pages are that they have added.
        double ofNewRows = writes.inserts() > writes.deaths() / 2 ? growth.pace() / writes.inserts() / packedRow : 0;
        double disorder = ofNewRows > DISORDER.likely() ? Math.min(DISORDER.high(), ofNewRows) : DISORDER.likely();
        return new Space.Settling(
                new Range(
                        0,
                        Math.max(lately / 2, unsettled * (disorder * packed - bytes)),
                        Math.max(2 * lately, unsettled * (DISORDER.high() * packed - bytes))),
                turnSeconds);
    }

    /** No more than a live row's, and less where its size shows that pruning has made room. */
    private double deadRowBytes() {
        double room = bytes - rowBytes * table.rows;
        boolean shown = peak * rowBytes > 2 * MEASURABLE_BYTES && table.obstacle != Obstacle.HORIZON;
        if (!shown) {
            return rowBytes;
        }
        double each = Math.min(rowBytes, room / peak);
        double risen = peak - table.peakDead(table.from);
        // Where it has no room for all of them, the last that came show what more would take.
        return Math.max(
                leastBytes(),
                each < 0.7 * rowBytes && risen > 0.2 * peak
                        ? Math.min(each, (bytes - size.at(table.from)) / risen)
                        : each);
    }

    /** Room beyond that for its live rows and its most dead ones. What has grown in the run has none. */
    private double spare(double deadRowBytes) {
        double truncated = size.mean(table.from, end) - bytes;
        if (truncated > 0) {
            // What vacuum has just cut off its end comes back.
            return -Math.min(truncated, deadRowBytes * peak);
        }
        boolean grew = bytes > size.at(table.from) + Pass.PAGE_BYTES;
        return grew ? 0 : Math.max(0, bytes - rowBytes * table.rows - deadRowBytes * peak);
    }

    private Space.DeadRows deadRows(double each, double doubt) {
        return new Space.DeadRows(peak, Range.around(each, doubt), reach(each), leastBytes());
    }

    /**
     * An update that finds room on its own page takes none elsewhere. Pruning leaves such room on a page once a row has moved off
     * it, so a heap that is updated a row here and a row there stops growing when each page has lost one or two.
     */
    private Range reach(double deadRowBytes) {
        boolean byUpdates = writes.updates() > 4 * writes.inserts() && table.obstacle != Obstacle.HORIZON;
        if (!isHeap() || !byUpdates) {
            return Range.of(Double.POSITIVE_INFINITY);
        }
        double rowsAPage = Pass.PAGE_BYTES / Math.max(1, rowBytes);
        double together = Math.max(1, table.updatesATransaction());
        // So many take room before every page has some. Updates that empty whole pages leave none that they come back
        // to.
        double assumed = together < rowsAPage / 2 ? together * table.rows / rowsAPage : Double.POSITIVE_INFINITY;
        // Once there have been enough of them, what the last took shows how far that has gone.
        double fallen = Math.sqrt(rowBytes / Math.max(1, deadRowBytes)) - 1;
        // A heap that grows as fast as ever has a steady share of its updates pruned, and no more.
        boolean even =
                table.cleanedAt < table.from && slowing() > EVEN && bytes > size.at(table.from) + MEASURABLE_BYTES;
        double shown = fallen > 0.05 && !(even && peak > table.rows) ? peak + peak / fallen : Double.POSITIVE_INFINITY;
        double reach = peak > Math.min(assumed, table.rows) / 4 ? shown : Math.min(assumed, shown);
        if (writes.hotUpdates() > writes.updates() / 2 && slowing() < SLOWING) {
            // Ever more of its updates are heap-only, so the rows that wait for a vacuum come ever more seldom.
            reach = Math.min(reach, 2 * writes.deaths() * end);
        }
        return new Range(
                Math.min(reach / 2, MAX_LOW_REACH * Math.max(peak, table.rows)),
                reach,
                rowBytes > PRUNED_BELOW_BYTES ? Double.POSITIVE_INFINITY : 4 * reach);
    }

    /** Once line pointers leave a page too full for a wide row, and yet not full enough to be pruned, its rows move off it. */
    private double leastBytes() {
        double pointers = rowBytes > PRUNED_BELOW_BYTES ? POINTERS_WITH_WIDE_ROWS : POINTERS;
        return isHeap() ? Math.min(rowBytes, Pass.PAGE_BYTES / pointers) : 0;
    }

    private static Space.Drift drift(double pace) {
        return new Space.Drift(Range.around(pace, DRIFT_DOUBT), false);
    }

    private Space space(double spare, Range row, Space.DeadRows dead, Space.Settling settling, Space.Drift drift) {
        boolean scattered = !isHeap()
                && !method.equals("brin")
                && (Double.isNaN(packedRow) ? !method.equals("btree") : rowBytes > ORDERED * packedRow);
        return new Space(name, bytes, spare, row, dead, settling, drift, scattered);
    }

    private boolean isHeap() {
        return method.equals(HEAP);
    }
}
