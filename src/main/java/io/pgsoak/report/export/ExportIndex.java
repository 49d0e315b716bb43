package io.pgsoak.report.export;

import io.pgsoak.report.compare.ComparedRun;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The file that makes a directory an export, and the only one that a comparison reads.
 *
 * @param version rises only with a change that an older pgsoak would misread
 * @param stepSeconds null for the finest that was left
 */
record ExportIndex(String format, int version, @Nullable Long stepSeconds, List<String> files, ComparedRun run) {
    static final String FILE = "export.json";
    static final String FORMAT = "pgsoak-export";
    static final int VERSION = 1;
}
