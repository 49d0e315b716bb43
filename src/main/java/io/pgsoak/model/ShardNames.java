package io.pgsoak.model;

import java.util.regex.Pattern;

/** The names under which the shards of a Citus cluster are sampled, and the tables and indexes that they belong to. */
public final class ShardNames {
    /** Citus appends the shard's id, which begins at 102008. */
    private static final Pattern ID =
            Pattern.compile("_[0-9]{6,}(?=\"?(?:" + Pattern.quote(RelationNames.TOAST) + ")?$)");

    private static final String REST = Metric.OTHERS + " of ";

    private ShardNames() {}

    /** The label for all shards of a relation on one node that have no series of their own. */
    public static String restOf(String shard) {
        return REST + relationOf(shard);
    }

    public static boolean isRest(String label) {
        return label.startsWith(REST);
    }

    /** What a shard, or a rest, belongs to. Any other name is its own. */
    public static String relationOf(String label) {
        return isRest(label)
                ? label.substring(REST.length())
                : ID.matcher(label).replaceFirst("");
    }
}
