package io.pgsoak.report.text;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.model.Format;
import io.pgsoak.report.ClusterView;
import java.util.Comparator;

/** A cluster's nodes for the terminal. */
final class ClusterText {
    private static final int MAX_NODES = 12;

    private ClusterText() {}

    static String render(ClusterView cluster) {
        TextTable table = new TextTable("llrrrrr", "Node", "Role", "Size", "Bloat", "Dead rows", "Rows changed", "WAL");
        cluster.nodes().stream()
                .sorted(Comparator.comparingLong(node -> -requireNonNullElse(node.bytes(), 0L)))
                .limit(MAX_NODES)
                .forEach(node -> table.row(
                        node.node(),
                        node.role(),
                        Cells.bytes(node.bytes()),
                        Cells.bytes(node.bloatBytes()),
                        Cells.number(node.deadRows()),
                        Cells.number(node.rowsChanged()),
                        Cells.bytes(node.walBytes())));
        int more = cluster.nodes().size() - MAX_NODES;
        return "\n" + table.render("") + (more > 0 ? "And " + Format.count(more, "smaller node") + ".\n" : "") + "\n"
                + Labels.line(
                        "Skew",
                        Cells.number(cluster.sizeSkew()) + " in size, " + Cells.number(cluster.bloatSkew())
                                + " in bloat, " + Cells.number(cluster.writeSkew())
                                + " in writes (the top worker over the mean)");
    }
}
