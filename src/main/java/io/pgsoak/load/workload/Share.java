package io.pgsoak.load.workload;

/** One of the even parts into which a load is cut for several drivers. Its number is from 0. */
public record Share(int number, int of) {
    public static final Share WHOLE = new Share(0, 1);

    /** How many of so many things go to the shares before it. */
    public int before(int things) {
        return (int) ((long) things * number / of);
    }

    /** How many go to this one. */
    public int part(int things) {
        return (int) part((long) things);
    }

    public long part(long things) {
        return things * (number + 1) / of - things * number / of;
    }
}
