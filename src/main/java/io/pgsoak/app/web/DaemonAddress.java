package io.pgsoak.app.web;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.report.Json;
import io.pgsoak.run.datadir.DataDir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Optional;

/**
 * Where a pgsoak listens, as it records that in its data directory.
 *
 * @param certificates those that it may present, in Base64; none without TLS
 */
public record DaemonAddress(long pid, String url, List<String> certificates) {
    public DaemonAddress {
        certificates = List.copyOf(certificates);
    }

    public void write(DataDir dataDir) throws IOException {
        Path file = file(dataDir);
        Path draft = Files.writeString(file.resolveSibling(file.getFileName() + ".new"), Json.write(this));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    public static void erase(DataDir dataDir) throws IOException {
        Files.deleteIfExists(file(dataDir));
    }

    /** What is recorded. It may have been left by a pgsoak that was killed. */
    public static Optional<DaemonAddress> read(DataDir dataDir) {
        try {
            return Optional.ofNullable(new ObjectMapper()
                    .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                    .readValue(Files.readAllBytes(file(dataDir)), DaemonAddress.class));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        } catch (JsonProcessingException e) {
            throw SoakException.unable(file(dataDir) + " is damaged.", "Restart pgsoak, which writes it anew.");
        } catch (IOException e) {
            throw SoakException.unable(
                    "Cannot read " + file(dataDir) + ": " + FileErrors.reason(e) + ".",
                    "Run this as the user that owns the data directory, or with sudo.");
        }
    }

    private static Path file(DataDir dataDir) {
        return dataDir.history().resolveSibling("address.json");
    }
}
