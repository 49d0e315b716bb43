package io.pgsoak.report.export;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.compare.ComparedRun;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Reads exported runs back for one comparison. */
public final class ExportReader {
    /** A real one has about 60 kB. */
    static final int MAX_BYTES = 2 << 20;

    private static final int MAX_BYTES_TOGETHER = 8 << 20;
    private static final String AGAIN = "Copy it again, or make it anew with 'pgsoak export'.";
    private static final String WHAT_IT_IS = "Name a directory that 'pgsoak export' wrote.";

    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .disable(MapperFeature.ALLOW_COERCION_OF_SCALARS)
            .enable(
                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                    DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                    DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                    DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private int bytesSoFar;

    /** Takes the directory of an export, or its {@code export.json}. */
    public ComparedRun read(Path path) throws IOException {
        Path file = Files.isDirectory(path) ? path.resolve(ExportIndex.FILE) : path;
        JsonNode index = parse(file, bytes(path, file));
        if (!ExportIndex.FORMAT.equals(index.path("format").textValue())) {
            throw SoakException.badInput(file + " is not an export of pgsoak.", WHAT_IT_IS);
        }
        JsonNode version = index.path("version");
        if (!version.isNumber() || version.doubleValue() < 1) {
            throw damaged(file, "it has no version");
        }
        if (version.doubleValue() > ExportIndex.VERSION) {
            throw SoakException.badInput(
                    file + " is from a newer pgsoak: its version is " + Format.number(version.doubleValue())
                            + ", and this one reads " + ExportIndex.VERSION + ".",
                    "Compare with the newer pgsoak.");
        }
        if (!index.path("run").isObject()) {
            throw damaged(file, "it holds no run");
        }
        try {
            return MAPPER.treeToValue(index.path("run"), ComparedRun.class);
        } catch (JsonMappingException e) {
            String field = e.getPath().stream()
                    .map(step -> step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName())
                    .collect(joining("", "run", ""));
            throw damaged(
                    file,
                    e instanceof ValueInstantiationException && e.getCause() instanceof IllegalArgumentException rule
                            ? "in " + Format.quote(field) + ", " + rule.getMessage()
                            : Format.quote(field) + " is missing, or has a value that it cannot have");
        } catch (JsonProcessingException e) {
            throw damaged(file, "a number is out of range");
        }
    }

    private byte[] bytes(Path path, Path file) throws IOException {
        try {
            if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
                throw SoakException.badInput(file + " is not a regular file.", WHAT_IT_IS);
            }
        } catch (NoSuchFileException e) {
            throw SoakException.badInput(path + " is not an export: it has no " + ExportIndex.FILE + ".", WHAT_IT_IS);
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw SoakException.badInput(
                        file + " is larger than the " + Format.bytes(MAX_BYTES) + " that an " + ExportIndex.FILE
                                + " may have.",
                        WHAT_IT_IS);
            }
            bytesSoFar += bytes.length;
            if (bytesSoFar > MAX_BYTES_TOGETHER) {
                throw SoakException.badInput(
                        "With " + file + ", the exports are larger than the " + Format.bytes(MAX_BYTES_TOGETHER)
                                + " that one comparison reads.",
                        "Name fewer.");
            }
            return bytes;
        }
    }

    private static JsonNode parse(Path file, byte[] bytes) throws IOException {
        try {
            JsonNode index = MAPPER.readTree(bytes);
            if (index.isMissingNode()) {
                throw damaged(file, "it is empty");
            }
            return index;
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            throw damaged(
                    file,
                    "it is cut short or is not JSON"
                            + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()));
        } catch (CharConversionException e) {
            throw damaged(file, "it is not text");
        }
    }

    private static SoakException damaged(Path file, String how) {
        return SoakException.badInput(file + " is damaged: " + how + ".", AGAIN);
    }
}
