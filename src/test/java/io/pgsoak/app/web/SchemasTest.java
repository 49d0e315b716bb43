package io.pgsoak.app.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.pgsoak.report.Json;
import io.pgsoak.report.Summary;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SchemasTest {
    record Wal(
            List<@Nullable Double> levels,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Wal> parts,
            Summary.@Nullable Wal other,
            @JsonIgnore int hidden) {}

    @Schema(name = "SummaryWal")
    record Namesake(int bytes) {}

    @Test
    void aRecordIsDescribedAsItIsWritten() {
        Schemas schemas = new Schemas();
        schemas.of(Wal.class);
        assertThat(schemas.components()).containsOnlyKeys("SchemasTestWal", "SummaryWal");
        assertThat(schemas.components().get("SchemasTestWal")).isEqualTo(Json.read("""
                {"type": "object", "required": ["levels", "other"], "properties": {
                  "levels": {"type": "array", "items": {"type": ["number", "null"]}},
                  "parts": {"type": "array", "items": {"$ref": "#/components/schemas/SchemasTestWal"}},
                  "other": {"anyOf": [{"$ref": "#/components/schemas/SummaryWal"}, {"type": "null"}]}}}"""));
    }

    @Test
    void typesOfOneNameAreToldApartByTheirPackage() {
        Schemas schemas = new Schemas();
        schemas.of(Summary.Wal.class);
        assertThat(schemas.of(Namesake.class).get("$ref").asText()).endsWith("/AppWebSummaryWal");
        assertThat(schemas.components()).containsKeys("SummaryWal", "AppWebSummaryWal");
    }
}
