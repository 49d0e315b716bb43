package io.pgsoak.report.export;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The tables of one export. Each begins with the run's id, so that those of several runs can be stacked. */
final class ExportTables {
    private final ExportDirectory folder;
    private final String runId;
    private final Set<TableFormat> formats;
    private final Runnable checkpoint;
    private final List<TableWriter> tableWriters = new ArrayList<>();

    /** Takes the rows of one table. */
    interface Rows {
        void add(List<? extends @Nullable Object> cells);

        default void add(@Nullable Object... cells) {
            add(Arrays.asList(cells));
        }
    }

    ExportTables(ExportDirectory folder, String runId, Set<TableFormat> formats, Runnable checkpoint) {
        this.folder = folder;
        this.runId = runId;
        this.formats = formats;
        this.checkpoint = checkpoint;
    }

    Rows table(String name, String... columns) {
        return table(name, List.of(columns));
    }

    Rows table(String name, List<String> columns) {
        List<String> all = new ArrayList<>(List.of("run"));
        all.addAll(columns);
        TableWriter tableWriter = new TableWriter(folder, name, all, formats, TableWriter.MAX_ROWS);
        tableWriters.add(tableWriter);
        return cells -> {
            checkpoint.run();
            List<@Nullable Object> row = new ArrayList<>(all.size());
            row.add(runId);
            row.addAll(cells);
            tableWriter.row(row);
        };
    }

    void finish() throws IOException {
        for (TableWriter tableWriter : tableWriters) {
            tableWriter.finish();
        }
    }
}
