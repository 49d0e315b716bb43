package io.pgsoak.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.run.datadir.DataDir;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The secret that lets a client in. Whoever can read its file has it. */
public final class Token {
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rw-------");
    private static final Pattern FORM = Pattern.compile("[\\w.~+/=-]{16,512}");
    private static final String SCHEME = "Bearer ";
    private static final int RANDOM_BYTES = 32;

    private static final String FULL = "token";
    private static final String READING = "read-token";

    private final String secret;

    private Token(String secret) {
        this.secret = secret;
    }

    /** The token of a claimed data directory, which is generated the first time. */
    public static Token provide(DataDir dataDir) {
        return provide(dataDir.path().resolve(FULL));
    }

    /** The same for the token that lets a client only read. */
    public static Token provideForReading(DataDir dataDir) {
        Path file = dataDir.path().resolve(READING);
        Token token = provide(file);
        if (token.secret.equals(provide(dataDir).secret)) {
            throw SoakException.badInput(
                    file + " holds the same token as the file '" + FULL + "', so it could do more than read.",
                    "Delete it, and pgsoak makes a new one when it next starts.");
        }
        return token;
    }

    private static Token provide(Path file) {
        try {
            // An empty one was left by a crash, or by a full disk.
            if (Files.notExists(file) || Files.size(file) == 0) {
                byte[] random = new byte[RANDOM_BYTES];
                new SecureRandom().nextBytes(random);
                Files.deleteIfExists(file);
                Files.createFile(file, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
                Files.writeString(file, HexFormat.of().formatHex(random) + "\n");
            } else if (!OWNER_ONLY.containsAll(Files.getPosixFilePermissions(file))) {
                Files.setPosixFilePermissions(file, OWNER_ONLY);
            }
        } catch (IOException e) {
            throw SoakException.unable(
                    "Cannot write the token " + file + ": " + FileErrors.reason(e) + ".",
                    "Give the file to this user, or delete it to have a new one made.");
        }
        return read(file);
    }

    public static Token read(DataDir dataDir) {
        return read(dataDir.path().resolve(FULL));
    }

    private static Token read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            String secret = new String(in.readNBytes(1024), UTF_8).strip();
            if (!FORM.matcher(secret).matches()) {
                throw SoakException.badInput(
                        file + " does not hold a token of 16 to 512 letters and digits.",
                        "Delete it, and pgsoak makes a new one when it next starts.");
            }
            return new Token(secret);
        } catch (IOException e) {
            throw SoakException.unable(
                    "Cannot read the token " + file + ": " + FileErrors.reason(e) + ".",
                    "Run this as the user that owns the data directory, or with sudo.");
        }
    }

    /** The value of an {@code Authorization} header. */
    public String authorization() {
        return SCHEME + secret;
    }

    /** How long this takes depends only on the length of what was sent. */
    boolean isIn(@Nullable String authorization) {
        return authorization != null
                && authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                && MessageDigest.isEqual(
                        authorization.substring(SCHEME.length()).strip().getBytes(UTF_8), secret.getBytes(UTF_8));
    }
}
