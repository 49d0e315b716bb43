package io.pgsoak.load.pgbench.script;

import java.util.SplittableRandom;

/** The hashes and the permutation. For one seed they give what pgbench gives from version 15 on, so the same rows are hot. */
final class HashFunctions {
    private static final long MURMUR = 0xC6A4A7935BD1E995L;
    private static final long FNV_BASIS = 0xCBF29CE484222325L;
    private static final long FNV_PRIME = 0x100000001B3L;
    private static final int ROUNDS = 6;

    private HashFunctions() {}

    /** MurmurHash64A of eight bytes. */
    static long murmur2(long value, long seed) {
        long state = (seed ^ (MURMUR << 3) ^ (fold(value * MURMUR) * MURMUR)) * MURMUR;
        return fold(fold(state) * MURMUR);
    }

    static long fnv1a(long value, long seed) {
        long state = FNV_BASIS ^ seed;
        for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
            state = (state ^ ((value >>> shift) & 0xFF)) * FNV_PRIME;
        }
        return state;
    }

    /** Each round shuffles the largest power of two that fits from either end of the range, and then turns the range. */
    static long permute(long value, long size, long seed) {
        if (size <= 0) {
            throw new ScriptException("the size of a permutation must be above 0");
        }
        if (size == 1) {
            return 0;
        }
        Xoroshiro keys = new Xoroshiro(seed);
        int bits = Long.SIZE - 1 - Long.numberOfLeadingZeros(size);
        long place = Long.remainderUnsigned(value, size);
        for (int round = 0; round < ROUNDS; round++) {
            place = shuffle(place, bits, keys);
            place = size - 1 - shuffle(size - 1 - place, bits, keys);
            place = Long.remainderUnsigned(place + keys.upTo(size - 1), size);
        }
        return place;
    }

    /** Moves a place within the first 2^bits, and leaves any other. It takes two keys either way. */
    private static long shuffle(long place, int bits, Xoroshiro keys) {
        long mask = (1L << bits) - 1;
        long mixed = ((place * (keys.next() | 1)) ^ keys.next()) & mask;
        return place > mask ? place : ((mixed << 1) & mask) | (mixed >>> (bits - 1));
    }

    private static long fold(long value) {
        return value ^ (value >>> 47);
    }

    /** Blackman and Vigna's xoroshiro128**, seeded by SplitMix64, which is what {@code SplittableRandom} is. */
    private static final class Xoroshiro {
        private long low;
        private long high;

        Xoroshiro(long seed) {
            SplittableRandom seeds = new SplittableRandom(seed);
            low = seeds.nextLong();
            high = seeds.nextLong();
        }

        long next() {
            long result = Long.rotateLeft(low * 5, 7) * 9;
            long both = low ^ high;
            low = Long.rotateLeft(low, 24) ^ both ^ (both << 16);
            high = Long.rotateLeft(both, 37);
            return result;
        }

        long upTo(long most) {
            long drawn;
            do {
                drawn = next() >>> Long.numberOfLeadingZeros(most);
            } while (drawn > most);
            return drawn;
        }
    }
}
