package io.pgsoak.config;

import com.google.common.base.Ascii;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads sizes such as {@code 512kB} and {@code 1.5 GiB}. */
public final class Sizes {
    private static final Pattern SIZE = Pattern.compile("([0-9]{1,15}(?:\\.[0-9]{1,9})?) *([kmgt]?)i?b");

    private Sizes() {}

    /** In PostgreSQL's units, which are powers of 1024. Only 0 may go without one. NaN if it is no size. */
    public static double parse(String text) {
        Matcher size = SIZE.matcher(text.equals("0") ? "0b" : Ascii.toLowerCase(text));
        return size.matches()
                ? Double.parseDouble(size.group(1))
                        * Math.pow(1024, List.of("", "k", "m", "g", "t").indexOf(size.group(2)))
                : Double.NaN;
    }
}
