package io.pgsoak.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Writes password files with the mode that libpq asks for. */
public final class PasswordFiles {
    private PasswordFiles() {}

    public static Path write(Path file, String lines) throws IOException {
        return Files.setPosixFilePermissions(
                Files.writeString(file, lines), PosixFilePermissions.fromString("rw-------"));
    }
}
