package io.pgsoak.load.age;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.pgsoak.load.workload.DatasetMetadata;
import io.pgsoak.model.Aged;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * What the data's label says of its ageing, in the column {@code age}. Data that was never aged has none.
 *
 * @param aged null from the first transaction of the ageing until its end
 * @param disposable whether the data was loaded for this ageing, so that loading it again loses nothing
 */
public record AgeLabel(@Nullable Aged aged, boolean disposable) {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    public static Optional<AgeLabel> read(Handle handle, String schema) {
        return handle
                .select("SELECT to_jsonb(label) ->> 'age' FROM " + DatasetMetadata.table(schema) + " label")
                .mapTo(String.class)
                .list()
                .stream()
                .filter(Objects::nonNull)
                .findFirst()
                .map(AgeLabel::parse);
    }

    /** Its commit also makes all that was written before it durable. */
    public void write(Handle handle, String schema) {
        String table = DatasetMetadata.table(schema);
        handle.useTransaction(transaction -> {
            transaction.execute("SET LOCAL synchronous_commit = local");
            transaction.execute("ALTER TABLE " + table + " ADD COLUMN IF NOT EXISTS age text");
            transaction.execute(
                    "UPDATE " + table + " SET age = ?", MAPPER.valueToTree(this).toString());
        });
    }

    public static void remove(Handle handle, String schema) {
        if (read(handle, schema).isPresent()) {
            handle.execute("UPDATE " + DatasetMetadata.table(schema) + " SET age = NULL");
        }
    }

    private static AgeLabel parse(String json) {
        try {
            return MAPPER.readValue(json, AgeLabel.class);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
