package io.pgsoak.model;

import com.google.common.hash.Hashing;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;

/**
 * Turns the bytes of users' files into text. A file is UTF-8, unless a byte-order mark or an XML declaration says otherwise.
 * A byte that does not fit becomes U+FFFD, which does no harm in a comment.
 */
public final class Texts {
    private Texts() {}

    public static Reader reader(InputStream bytes) throws IOException {
        return XmlStreamReader.builder().setInputStream(bytes).setLenient(true).get();
    }

    public static String decode(byte[] bytes) {
        try {
            return IOUtils.toString(reader(new ByteArrayInputStream(bytes)));
        } catch (IOException e) {
            throw SoakException.badInput(
                    "The file's encoding is not supported: " + e.getMessage() + ".", "Save it in UTF-8.");
        }
    }

    /** Whether it was saved in another encoding, or is no text at all. */
    public static boolean isGarbled(String text) {
        return text.indexOf('\uFFFD') >= 0 || text.indexOf('\0') >= 0;
    }

    /** In hexadecimal. */
    public static String sha256(String text) {
        return Hashing.sha256().hashString(text, StandardCharsets.UTF_8).toString();
    }
}
