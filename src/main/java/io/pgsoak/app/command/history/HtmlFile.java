package io.pgsoak.app.command.history;

import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import io.pgsoak.run.home.DataDir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** The file that {@code --html} names. */
final class HtmlFile {
    private HtmlFile() {}

    /** An earlier file of that name stays whole until the new one is. */
    static void write(String name, String html) {
        Path file = Path.of(name).toAbsolutePath();
        try {
            if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)
                    && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                // A link, a pipe or a device is not to be replaced.
                Files.writeString(file, html);
                return;
            }
            Path part = file.resolveSibling(".pgsoak-" + ProcessHandle.current().pid() + ".part");
            try {
                Files.move(Files.writeString(part, html), file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(part);
            }
        } catch (IOException e) {
            throw SoakException.unable(
                    "Cannot write " + Words.quote(name) + ": " + DataDir.reason(e) + ".",
                    "Give --html a file in a directory that this user may write to.");
        }
    }
}
