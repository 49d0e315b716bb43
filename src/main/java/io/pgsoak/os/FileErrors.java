package io.pgsoak.os;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Locale;

/** Puts the errors of files into words. */
public final class FileErrors {
    private FileErrors() {}

    /** What a file operation ran into, without Java's class names. */
    public static String reason(IOException error) {
        if (error instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (error instanceof NoSuchFileException) {
            return "no such file or directory";
        }
        if (error instanceof FileAlreadyExistsException) {
            return "it is not a directory";
        }
        String reason = error instanceof FileSystemException system ? system.getReason() : error.getMessage();
        return String.valueOf(reason).toLowerCase(Locale.ROOT);
    }
}
