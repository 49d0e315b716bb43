package io.pgsoak.report.analyze.input;

import io.pgsoak.model.Texts;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.tukaani.xz.XZInputStream;

/** Bytes into text, by what they begin with and whatever their file is called. */
final class FileDecoder {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int XZ_MEMORY_KIB = 80 * 1024;
    private static final int TAR_MAGIC_AT = 257;
    private static final Map<String, String> OTHER_PACKINGS = Map.of(
            "PK\3\4", "a zip archive or a workbook", "BZh9", "packed with bzip2", "(\265/\375", "packed with zstd");

    private FileDecoder() {}

    static Reader open(InputStream raw) throws IOException {
        InputStream in = new BufferedInputStream(new NeverDry(raw), BUFFER_BYTES);
        String start = start(in);
        if (start.startsWith("\37\213")) {
            in = new BufferedInputStream(new GZIPInputStream(in, BUFFER_BYTES), BUFFER_BYTES);
        } else if (start.startsWith("\3757zXZ")) {
            in = new BufferedInputStream(new XZInputStream(in, XZ_MEMORY_KIB), BUFFER_BYTES);
        }
        start = start(in);
        for (Map.Entry<String, String> packing : OTHER_PACKINGS.entrySet()) {
            if (start.startsWith(packing.getKey())) {
                throw new IOException("it is " + packing.getValue());
            }
        }
        if (start.startsWith("ustar", TAR_MAGIC_AT)) {
            throw new IOException("it is a tar archive");
        }
        return Texts.reader(in);
    }

    private static String start(InputStream in) throws IOException {
        int length = TAR_MAGIC_AT + 8;
        in.mark(length);
        byte[] bytes = in.readNBytes(length);
        in.reset();
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    /** The JDK looks for a further gzip member only if bytes are available at once, which in a pipe they may not be. */
    private static final class NeverDry extends FilterInputStream {
        NeverDry(InputStream in) {
            super(in);
        }

        @Override
        public int available() {
            return 1;
        }
    }
}
