package io.pgsoak.experiment;

import com.google.common.base.Ascii;
import io.pgsoak.diagnosis.stats.StackCounts;
import io.pgsoak.model.Format;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.commons.text.StringEscapeUtils;
import org.jspecify.annotations.Nullable;

/** Draws stacks as SVG, without a script. Each box is a function, as wide as its share of the samples, on top of its caller. */
public final class FlameGraph {
    private static final double WIDTH = 1200;
    private static final int ROW = 16;
    private static final int HEAD = 44;
    private static final double CHARACTER = 6.7;
    private static final double NARROWEST = 0.5;

    /** A change of less than this share of all samples is not drawn in full colour. */
    private static final double STRONG_CHANGE = 0.02;

    private static final class Box {
        final SortedMap<String, Box> callees = new TreeMap<>();
        long samples;
        long baseSamples;
    }

    private final Box root = new Box();
    private final boolean differential;
    private final StringBuilder boxes = new StringBuilder();

    private FlameGraph(StackCounts stacks, @Nullable StackCounts base) {
        differential = base != null;
        stacks.counts().forEach((stack, count) -> visit(stack, box -> box.samples += count));
        if (base != null) {
            base.counts().forEach((stack, count) -> visit(stack, box -> box.baseSamples += count));
        }
    }

    static String of(String title, StackCounts stacks) {
        return new FlameGraph(stacks, null).render(title, "Point at a box for its name and share.");
    }

    /** The shape of one profile, coloured by how each box's share differs from that in the base. */
    public static String difference(String title, StackCounts base, StackCounts stacks) {
        return new FlameGraph(stacks, base)
                .render(title, "Red has a larger share than in the base, and blue a smaller one.");
    }

    private void visit(String stack, Consumer<Box> count) {
        Box box = root;
        count.accept(box);
        for (String frame : StackCounts.frames(stack)) {
            box = box.callees.computeIfAbsent(frame, unused -> new Box());
            count.accept(box);
        }
    }

    private String render(String title, String help) {
        int height = HEAD + ROW * (draw("all", root, 0, 1) + 1);
        return String.format(
                Locale.ROOT,
                """
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %.0f %d" font-family="monospace" font-size="11">
                <rect width="100%%" height="100%%" fill="#fff"/>
                <text x="4" y="18" font-size="15">%s</text>
                <text x="4" y="36">%s. %s</text>
                <g transform="translate(0 %d)">
                %s</g></svg>
                """,
                WIDTH,
                height,
                escape(title),
                Format.count(root.samples, "sample"),
                help,
                height,
                boxes);
    }

    /** Returns the level of the highest box that it drew. */
    private int draw(String name, Box box, double x, int level) {
        double share = (double) box.samples / (double) Math.max(1, root.samples);
        double width = share * WIDTH;
        if (width < NARROWEST) {
            return 0;
        }
        double before = (double) box.baseSamples / (double) Math.max(1, root.baseSamples);
        int fits = (int) (width / CHARACTER) - 1;
        boxes.append(String.format(
                Locale.ROOT,
                "<g><title>%s: %s%s</title><rect x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%d\" fill=\"%s\" stroke=\"#fff\" stroke-width=\"0.4\"/>"
                        + "<text x=\"%.1f\" y=\"%d\">%s</text></g>\n",
                escape(name),
                Format.percent(share),
                differential ? ", against " + Format.percent(before) : "",
                x,
                -ROW * level,
                width,
                ROW,
                differential ? changeColour(share - before) : "hsl(" + Math.floorMod(name.hashCode(), 48) + ",85%,66%)",
                x + 3,
                -ROW * level + 12,
                fits < 3 ? "" : escape(Ascii.truncate(name, fits, ".."))));
        int highest = level;
        double at = x;
        for (Map.Entry<String, Box> callee : box.callees.entrySet()) {
            highest = Math.max(highest, draw(callee.getKey(), callee.getValue(), at, level + 1));
            at += WIDTH * (double) callee.getValue().samples / (double) root.samples;
        }
        return highest;
    }

    private static String changeColour(double change) {
        double strength = Math.min(1, Math.abs(change) / STRONG_CHANGE);
        return "hsl(" + (change > 0 ? 0 : 215) + "," + Math.round(85 * strength) + "%," + Math.round(90 - 22 * strength)
                + "%)";
    }

    private static String escape(String text) {
        return StringEscapeUtils.escapeXml10(text);
    }
}
