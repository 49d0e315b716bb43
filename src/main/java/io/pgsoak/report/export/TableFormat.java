package io.pgsoak.report.export;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.MinimalPrettyPrinter;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import io.pgsoak.model.Labelled;
import java.io.IOException;
import java.io.Writer;
import java.util.List;

/** How a table is written. The label is the file's extension. */
public enum TableFormat implements Labelled {
    /** RFC 4180, with all text in quotes, so that a reader that also splits at semicolons cuts no formula out of it. */
    CSV {
        @Override
        JsonGenerator begin(Writer out, List<String> columns) throws IOException {
            CsvGenerator rows = CSV_FACTORY.createGenerator(out);
            rows.setSchema(CsvSchema.builder()
                    .addColumns(columns, CsvSchema.ColumnType.NUMBER_OR_STRING)
                    .setUseHeader(true)
                    .setLineSeparator("\r\n")
                    .build());
            return rows;
        }

        /** An apostrophe is doubled too, so that taking off the first one always gives the text back. */
        @Override
        String text(String cell) {
            String bare = cell.stripLeading();
            boolean marked = !cell.isEmpty() && "\t\r\n'".indexOf(cell.charAt(0)) >= 0;
            boolean formula = !bare.isEmpty() && "=+-@＝＋－＠".indexOf(bare.charAt(0)) >= 0;
            return marked || formula ? "'" + cell : cell;
        }
    },

    /** An array of objects, one a line. */
    JSON {
        @Override
        JsonGenerator begin(Writer out, List<String> columns) throws IOException {
            return JSON_FACTORY.createGenerator(out).setPrettyPrinter(new RowALine());
        }

        @Override
        String text(String cell) {
            return cell;
        }
    };

    private static final CsvFactory CSV_FACTORY = CsvFactory.builder()
            .enable(CsvGenerator.Feature.ALWAYS_QUOTE_STRINGS)
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();
    private static final JsonFactory JSON_FACTORY = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();

    /** A generator that takes an array of objects with these fields. */
    abstract JsonGenerator begin(Writer out, List<String> columns) throws IOException;

    /** A text as it is to be written, so that no program takes it for anything else. */
    abstract String text(String cell);

    private static final class RowALine extends MinimalPrettyPrinter {
        @Override
        public void writeStartObject(JsonGenerator out) throws IOException {
            out.writeRaw("\n{");
        }

        @Override
        public void writeEndArray(JsonGenerator out, int rows) throws IOException {
            out.writeRaw("\n]\n");
        }
    }
}
