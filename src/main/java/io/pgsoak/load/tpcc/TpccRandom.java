package io.pgsoak.load.tpcc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The specification's random values (clauses 2.1.4 to 2.1.6 and 4.3.2). For one thread. */
final class TpccRandom {
    private static final List<String> SYLLABLES =
            List.of("BAR", "OUGHT", "ABLE", "PRI", "PRES", "ESE", "ANTI", "CALLY", "ATION", "EING");
    private static final List<String> LAST_NAMES = IntStream.range(0, 1000)
            .mapToObj(n -> SYLLABLES.get(n / 100) + SYLLABLES.get(n / 10 % 10) + SYLLABLES.get(n % 10))
            .toList();
    private static final byte[] ALPHANUMERIC =
            "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz".getBytes(US_ASCII);
    private static final byte[] ORIGINAL = "ORIGINAL".getBytes(US_ASCII);

    /** NURand's constants C. They follow from the data's seed, so that every run on it has the same hot rows. */
    record Skew(int lastName, int customer, int item) {
        static Skew forLoad(long dataSeed) {
            SplittableRandom random = new SplittableRandom(dataSeed);
            return new Skew(random.nextInt(256), random.nextInt(1024), random.nextInt(8192));
        }

        /** Clause 2.1.6.1: the run's constant for names lies 65 to 119 from the load's, but not 96 or 112. */
        static Skew forRun(long dataSeed) {
            Skew load = forLoad(dataSeed);
            int[] distances = IntStream.rangeClosed(65, 119)
                    .filter(distance -> distance != 96 && distance != 112)
                    .toArray();
            int distance = distances[Math.floorMod(dataSeed, distances.length)];
            return new Skew(
                    load.lastName < 128 ? load.lastName + distance : load.lastName - distance,
                    load.customer,
                    load.item);
        }
    }

    private final SplittableRandom random;
    private final Skew skew;
    private final int warehouses;

    TpccRandom(SplittableRandom random, Skew skew, int warehouses) {
        this.random = random;
        this.skew = skew;
        this.warehouses = warehouses;
    }

    /** Uniform, with both ends included. */
    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    double fraction() {
        return random.nextDouble();
    }

    boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    int warehouse() {
        return between(1, warehouses);
    }

    /** With the given chance another warehouse, if there is one. */
    int remoteOr(int home, int percent) {
        if (warehouses == 1 || !percent(percent)) {
            return home;
        }
        int other = between(1, warehouses - 1);
        return other < home ? other : other + 1;
    }

    int district() {
        return between(1, Scale.DISTRICTS);
    }

    int customer() {
        return nonUniform(1023, skew.customer, 1, Scale.CUSTOMERS);
    }

    int item() {
        return nonUniform(8191, skew.item, 1, Scale.ITEMS);
    }

    String lastName() {
        return lastName(nonUniform(255, skew.lastName, 0, 999));
    }

    static String lastName(int number) {
        return LAST_NAMES.get(number);
    }

    byte[] alphanumeric(int shortest, int longest) {
        return characters(between(shortest, longest), 0, ALPHANUMERIC.length);
    }

    byte[] letters(int length) {
        return characters(length, 10, 26);
    }

    byte[] digits(int length) {
        return characters(length, 0, 10);
    }

    byte[] zip() {
        byte[] zip = digits(9);
        Arrays.fill(zip, 4, 9, (byte) '1');
        return zip;
    }

    /** The text of an item or its stock, a tenth of which is marked as a brand. */
    byte[] productData() {
        byte[] data = alphanumeric(26, 50);
        if (percent(10)) {
            System.arraycopy(ORIGINAL, 0, data, between(0, data.length - ORIGINAL.length), ORIGINAL.length);
        }
        return data;
    }

    /** The numbers from 1 to {@code size} in a random order. */
    int[] permutation(int size) {
        int[] numbers = new int[size];
        for (int i = 0; i < size; i++) {
            int other = between(0, i);
            numbers[i] = numbers[other];
            numbers[other] = i + 1;
        }
        return numbers;
    }

    private int nonUniform(int mask, int constant, int least, int most) {
        return ((between(0, mask) | between(least, most)) + constant) % (most - least + 1) + least;
    }

    private byte[] characters(int length, int first, int choices) {
        byte[] text = new byte[length];
        long bits = 0;
        for (int i = 0; i < length; i++, bits >>>= 16) {
            if (i % 4 == 0) {
                bits = random.nextLong();
            }
            text[i] = ALPHANUMERIC[first + (int) (((bits & 0xFFFF) * choices) >>> 16)];
        }
        return text;
    }
}
