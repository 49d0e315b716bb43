package io.pgsoak.diagnosis.stats;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;

/** How many pages PostgreSQL needs for rows and index entries when it writes them afresh, as VACUUM FULL does. */
public final class CompactSizeEstimator {
    public static final int PAGE_BYTES = 8192;

    /** A row longer than this has values moved out to TOAST. */
    public static final int TOAST_THRESHOLD = 2032;

    private static final int HEAP_ROOM = PAGE_BYTES - 24;
    private static final int LEAF_ROOM = HEAP_ROOM - 16;
    private static final int LINE_POINTER = 4;
    private static final int ROW_ID = 6;
    private static final int CHUNK_DATA = 1996;
    private static final int CHUNK_HEADER = TOAST_THRESHOLD - CHUNK_DATA;
    private static final int TOAST_INDEX_ENTRY = 16;
    private static final int MAX_POSTING_LIST = 812;
    private static final double LEAF_FILL = 0.9;
    private static final double INNER_FILL = 0.7;
    private static final int SIMULATED_PAGES = 500;

    /** So many things of one size. */
    public record Lot(double bytes, double count) {}

    private CompactSizeEstimator() {}

    /** Pages for rows. Rows do not span pages, so what is left over depends on the sizes, not only on their mean. */
    public static double heapPages(List<Lot> rows, double fill) {
        return simulate(rows, fill, (bytes, page) -> page.add(bytes));
    }

    /** Pages for values in a TOAST table, which cuts them into chunks, and for its index. */
    public static double toastPages(List<Lot> values) {
        double pages = simulate(values, 1, (bytes, page) -> {
            for (double rest = bytes; rest > 0; rest -= CHUNK_DATA) {
                page.add(align(CHUNK_HEADER + Math.min(rest, CHUNK_DATA)));
            }
        });
        double chunks = values.stream()
                .mapToDouble(lot -> lot.count * Math.ceil(lot.bytes / CHUNK_DATA))
                .sum();
        return pages + btreePages(chunks, TOAST_INDEX_ENTRY + LINE_POINTER, LEAF_FILL);
    }

    /**
     * What one row takes in a B-tree's leaves. Rows with the same key share an entry, up to a length.
     *
     * @param duplicates the rows that have this key; 1 if the index does not deduplicate
     */
    public static double leafBytes(double entryBytes, double duplicates) {
        double shared = Math.min(duplicates, Math.floor((MAX_POSTING_LIST - entryBytes) / ROW_ID));
        return shared < 2 ? entryBytes + LINE_POINTER : (align(entryBytes + ROW_ID * shared) + LINE_POINTER) / shared;
    }

    /** Pages for a B-tree: its leaves, the levels above them, and the metapage. */
    public static double btreePages(double rows, double leafBytesPerRow, double fill) {
        double leaves = Math.ceil(rows * leafBytesPerRow / (LEAF_ROOM - PAGE_BYTES * (1 - fill)));
        double inner = leaves < 2 ? 0 : Math.ceil(leaves * Math.max(leafBytesPerRow, 20) / (LEAF_ROOM * INNER_FILL));
        return 1 + leaves + inner;
    }

    /**
     * Fills some pages with sizes drawn from the lots, and scales up. The seed is fixed, so equal lots give equal
     * pages.
     */
    private static double simulate(List<Lot> lots, double fill, BiConsumer<Double, Pages> write) {
        double[] cumulative = lots.stream().mapToDouble(Lot::count).toArray();
        Arrays.parallelPrefix(cumulative, Double::sum);
        double bytes = lots.stream().mapToDouble(lot -> lot.bytes * lot.count).sum();
        if (bytes == 0) {
            return 0;
        }
        SplittableRandom random = new SplittableRandom(0);
        Pages pages = new Pages(fill);
        double drawnBytes = 0;
        while (pages.used() < SIMULATED_PAGES) {
            int found = Arrays.binarySearch(cumulative, random.nextDouble(cumulative[cumulative.length - 1]));
            double drawn = lots.get(found < 0 ? -found - 1 : found).bytes;
            write.accept(drawn, pages);
            drawnBytes += drawn;
        }
        return Math.ceil(bytes / drawnBytes * pages.used());
    }

    private static double align(double bytes) {
        return Math.ceil(bytes / 8) * 8;
    }

    /** Heap pages that are filled one after the other. */
    private static final class Pages {
        private final double room;
        private int full;
        private double taken;

        Pages(double fill) {
            room = HEAP_ROOM - Math.floor(PAGE_BYTES * (1 - fill));
        }

        void add(double rowBytes) {
            if (taken > 0 && taken + rowBytes + LINE_POINTER > room) {
                full++;
                taken = 0;
            }
            taken += rowBytes + LINE_POINTER;
        }

        double used() {
            return full + Math.min(1, taken / room);
        }
    }
}
