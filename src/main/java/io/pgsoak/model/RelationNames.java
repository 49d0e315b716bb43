package io.pgsoak.model;

/** The names under which relations are sampled. */
public final class RelationNames {
    /** Follows a table's name, to name its TOAST table. */
    static final String TOAST = " (TOAST)";

    /** The schema of the catalogs. */
    public static final String CATALOGS = "pg_catalog";

    /** What the database's size is made of, apart from sequences, temporary tables and stray files. */
    public enum Part implements Labelled {
        HEAP,
        TOAST,
        INDEXES,
        CATALOGS,
        LARGE_OBJECTS
    }

    private RelationNames() {}

    public static String toastOf(String table) {
        return table + TOAST;
    }

    /** The table that a TOAST table belongs to. Any other name is its own. */
    public static String ownerOf(String name) {
        return isToast(name) ? name.substring(0, name.length() - TOAST.length()) : name;
    }

    public static boolean isToast(String name) {
        return name.endsWith(TOAST);
    }

    public static boolean isCatalog(String name) {
        return name.startsWith(CATALOGS + ".");
    }

    /** Whether options of its own can cure a table. A catalog takes none, and the next partition would not have them. */
    public static boolean takesOptions(String name, boolean partition) {
        return !partition && !isCatalog(name) && !ownerOf(name).equals(Metric.OTHERS);
    }
}
