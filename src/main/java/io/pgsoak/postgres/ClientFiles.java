package io.pgsoak.postgres;

import com.google.common.base.Strings;
import io.pgsoak.config.connection.ClientEnvironment;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Texts;
import io.pgsoak.os.FileErrors;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Reads libpq's files: services, passwords, certificates and keys. */
public final class ClientFiles {
    private static final int MAX_BYTES = 16 << 20;

    private ClientFiles() {}

    /** The variables, with the service files. Each is read once, so that the target cannot change under a run. */
    public static ClientEnvironment environment(Map<String, String> variables) {
        Map<String, String> withHome = new HashMap<>(variables);
        withHome.put("HOME", home(variables.get("HOME")));
        Map<String, Optional<String>> texts = new ConcurrentHashMap<>();
        return new ClientEnvironment(withHome, file -> texts.computeIfAbsent(file, ClientFiles::serviceFile));
    }

    /** Takes the value of {@code HOME}. Without one it is the account's. */
    static String home(@Nullable String variable) {
        return Strings.isNullOrEmpty(variable) ? System.getProperty("user.home") : variable;
    }

    private static Optional<String> serviceFile(String name) {
        try {
            return Files.exists(Path.of(name))
                    ? Optional.of(text(Path.of(name), "The service file"))
                    : Optional.empty();
        } catch (IOException e) {
            throw SoakException.badInput(e.getMessage() + ".", "Correct it, or name another in PGSERVICEFILE.");
        }
    }

    static String text(Path file, String what) throws IOException {
        String text = Texts.decode(read(file, what));
        if (text.indexOf('\0') >= 0) {
            throw new IOException(what + " " + file + " is not text in UTF-8");
        }
        return text;
    }

    /** An error says what the file is for. It has no cause, since users are shown the innermost one. */
    static byte[] read(Path file, String what) throws IOException {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        } catch (IOException e) {
            throw new IOException(what + " " + file + " cannot be read: " + FileErrors.reason(e));
        }
        if (bytes.length > MAX_BYTES) {
            throw new IOException(what + " " + file + " is larger than " + Format.bytes(MAX_BYTES));
        }
        return bytes;
    }

    /** A key must be closed to others. If root owns it, its group may read it. */
    static void requirePrivateKey(Path file) throws IOException {
        requirePrivate(file, "sslkey", true);
    }

    /**
     * libpq allows no group to read a password file. systemd and Kubernetes hand one to a service in just that way, as a file
     * of root's, so that is allowed to any user but root.
     */
    static void requirePrivatePasswords(Path file) throws IOException {
        // UnixSystem would give the id 0 to a user who has no name, as in a container.
        requirePrivate(file, "the password file", !"root".equals(System.getProperty("user.name")));
    }

    private static void requirePrivate(Path file, String what, boolean rootMayShare) throws IOException {
        PosixFileAttributes attributes = Files.readAttributes(file, PosixFileAttributes.class);
        Set<PosixFilePermission> allowed =
                EnumSet.range(PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_EXECUTE);
        if (rootMayShare && Files.getAttribute(file, "unix:uid").equals(0)) {
            allowed.add(PosixFilePermission.GROUP_READ);
        }
        if (!attributes.isRegularFile()) {
            throw new IOException(what + " " + file + " is not a plain file");
        }
        if (!allowed.containsAll(attributes.permissions())) {
            throw new IOException(what + " " + file + " is open to other users, and needs chmod 600");
        }
    }
}
