package io.pgsoak.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.os.PrivateFiles;
import io.pgsoak.run.datadir.DataDir;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** The file that {@code --html} names. */
final class HtmlFile {
    private HtmlFile() {}

    /** An earlier file of that name stays whole until the new one is. */
    static void write(String name, String html, DataDir dataDir) {
        Path file = Path.of(name).toAbsolutePath().normalize();
        try {
            if (isSomethingElse(file)
                    || (dataDir.path().equals(file.getParent()) && !name.matches("(?is).*\\.html?"))) {
                throw SoakException.badInput(
                        Format.quote(name) + " is not an HTML file, and is left as it is.",
                        "Give --html another name, such as report.html.");
            }
            if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)
                    && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
                // A link, a pipe or a device is not to be replaced.
                Files.writeString(file, html);
                return;
            }
            Path part = file.resolveSibling(".pgsoak-" + ProcessHandle.current().pid() + ".part");
            PrivateFiles.replace(file, part, html);
        } catch (IOException e) {
            throw SoakException.unable(
                    "Cannot write " + Format.quote(name) + ": " + FileErrors.reason(e) + ".",
                    "Give --html a file in a directory that this user may write to.");
        }
    }

    private static boolean isSomethingElse(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (InputStream in = Files.newInputStream(file)) {
            return !new String(in.readNBytes(256), UTF_8).matches("(?is)\\W*(|<(!doctype )?html.*)");
        }
    }
}
