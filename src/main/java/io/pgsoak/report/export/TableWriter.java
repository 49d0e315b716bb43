package io.pgsoak.report.export;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import io.pgsoak.model.Labelled;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One table, written row by row in each format, and cut into files that a spreadsheet can hold. */
final class TableWriter {
    /** A spreadsheet has 1,048,576. */
    static final int MAX_ROWS = 1_000_000;

    /** Always with milliseconds, since pandas takes a column's form from its first value. */
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private static final double MAX_WHOLE = 1L << 62;

    private final ExportDirectory folder;
    private final String name;
    private final List<String> columns;
    private final Set<TableFormat> formats;
    private final int maxRows;
    private final Map<TableFormat, JsonGenerator> open = new EnumMap<>(TableFormat.class);
    private long rows;
    private Instant lastTime = Instant.MIN;
    private String lastTimeText = "";

    TableWriter(ExportDirectory folder, String name, List<String> columns, Set<TableFormat> formats, int maxRows) {
        this.folder = folder;
        this.name = name;
        this.columns = columns;
        this.formats = formats;
        this.maxRows = maxRows;
        try {
            beginPart();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Takes text, numbers, times and labelled constants, and null for what is not known. */
    void row(List<? extends @Nullable Object> cells) {
        checkArgument(cells.size() == columns.size(), "%s has the columns %s", name, columns);
        try {
            if (rows > 0 && rows % maxRows == 0) {
                finish();
                beginPart();
            }
            rows++;
            for (Map.Entry<TableFormat, JsonGenerator> file : open.entrySet()) {
                JsonGenerator out = file.getValue();
                out.writeStartObject();
                for (int i = 0; i < cells.size(); i++) {
                    out.writeFieldName(columns.get(i));
                    write(cells.get(i), file.getKey(), out);
                }
                out.writeEndObject();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void finish() throws IOException {
        for (JsonGenerator out : open.values()) {
            out.writeEndArray();
            out.close();
        }
        open.clear();
    }

    private void beginPart() throws IOException {
        String part = rows == 0 ? name : String.format(Locale.ROOT, "%s.part%03d", name, rows / maxRows + 1);
        for (TableFormat format : formats) {
            JsonGenerator out =
                    format.begin(new OutputStreamWriter(folder.create(part + "." + format.label()), UTF_8), columns);
            out.writeStartArray();
            open.put(format, out);
        }
    }

    private void write(@Nullable Object cell, TableFormat format, JsonGenerator out) throws IOException {
        if (cell instanceof Double number) {
            if (!Double.isFinite(number)) {
                out.writeNull();
            } else if (number == Math.rint(number) && Math.abs(number) < MAX_WHOLE) {
                out.writeNumber(number.longValue());
            } else {
                out.writeNumber(number.doubleValue());
            }
        } else if (cell instanceof Number whole) {
            out.writeNumber(whole.longValue());
        } else if (cell instanceof Instant time) {
            if (!time.equals(lastTime)) {
                lastTime = time;
                lastTimeText = TIME.format(time);
            }
            out.writeString(lastTimeText);
        } else if (cell == null) {
            out.writeNull();
        } else {
            out.writeString(format.text(cell instanceof Labelled constant ? constant.label() : (String) cell));
        }
    }
}
