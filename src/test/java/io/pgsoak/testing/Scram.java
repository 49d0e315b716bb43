package io.pgsoak.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.util.Base64;

/** The tests log in thousands of times, and with the server's 4,096 iterations that is a third of their CPU. */
final class Scram {
    private static final String SALT = "salt";

    private Scram() {}

    /** What {@code PASSWORD} takes in place of an ASCII password, with one iteration (RFC 5802). */
    static String verifier(String password) {
        HashFunction keyed = Hashing.hmacSha256(Hashing.hmacSha256(password.getBytes(UTF_8))
                .hashString(SALT + "\0\0\0\1", UTF_8)
                .asBytes());
        byte[] storedKey = Hashing.sha256()
                .hashBytes(keyed.hashString("Client Key", UTF_8).asBytes())
                .asBytes();
        return "SCRAM-SHA-256$1:%s$%s:%s"
                .formatted(
                        base64(SALT.getBytes(UTF_8)),
                        base64(storedKey),
                        base64(keyed.hashString("Server Key", UTF_8).asBytes()));
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
