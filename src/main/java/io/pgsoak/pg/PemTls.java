package io.pgsoak.pg;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.Properties;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.bc.BcPEMDecryptorProvider;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;
import org.postgresql.jdbc.SslMode;
import org.postgresql.ssl.NonValidatingFactory;
import org.postgresql.ssl.WrappedFactory;
import org.postgresql.util.PSQLException;

/**
 * TLS with libpq's files. Of the keys in PEM, the driver itself reads only plain RSA in PKCS #8. It still checks the
 * host's name. It makes one of these for each connection, so a renewed certificate needs no restart.
 */
public final class PemTls extends WrappedFactory {
    private static final char[] IN_MEMORY = new char[0];

    public PemTls(Properties login) throws IOException, GeneralSecurityException, PSQLException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(identity(login), trust(login), null);
        factory = context.getSocketFactory();
    }

    /** Has the driver use this, unless the settings are ones that only the driver understands. */
    static void offer(Properties login) {
        boolean system = "system".equals(PGProperty.SSL_ROOT_CERT.getOrNull(login));
        if (system) {
            login.putIfAbsent(PGProperty.SSL_MODE.getName(), "verify-full");
        }
        Path key = file(login, PGProperty.SSL_KEY, "postgresql.key");
        boolean named = PGProperty.SSL_KEY.isPresent(login);
        if (named ? !isForDriver(key) : system || Files.exists(key)) {
            login.putIfAbsent(PGProperty.SSL_FACTORY.getName(), PemTls.class.getName());
        }
    }

    /** A key in DER, or a PKCS #12 store. */
    private static boolean isForDriver(Path key) {
        try {
            return !Files.readString(key, ISO_8859_1).contains("-----BEGIN ");
        } catch (IOException e) {
            return false;
        }
    }

    private static KeyManager[] identity(Properties login) throws IOException, GeneralSecurityException {
        Path key = file(login, PGProperty.SSL_KEY, "postgresql.key");
        if (!PGProperty.SSL_KEY.isPresent(login) && !Files.exists(key)) {
            return new KeyManager[0];
        }
        // This type of store keeps a key without slow key derivation.
        KeyStore store = emptyStore("JKS");
        store.setKeyEntry(
                "client",
                privateKey(key, requireNonNullElse(PGProperty.SSL_PASSWORD.getOrNull(login), "")),
                IN_MEMORY,
                certificates(file(login, PGProperty.SSL_CERT, "postgresql.crt"), "sslcert"));
        KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(store, IN_MEMORY);
        return managers.getKeyManagers();
    }

    private static TrustManager[] trust(Properties login) throws IOException, GeneralSecurityException, PSQLException {
        if (!SslMode.of(login).verifyCertificate()) {
            return new TrustManager[] {new NonValidatingFactory.NonValidatingTM()};
        }
        KeyStore roots = null;
        if (!"system".equals(PGProperty.SSL_ROOT_CERT.getOrNull(login))) {
            roots = emptyStore(KeyStore.getDefaultType());
            for (Certificate root : certificates(file(login, PGProperty.SSL_ROOT_CERT, "root.crt"), "sslrootcert")) {
                roots.setCertificateEntry(Integer.toString(roots.size()), root);
            }
        }
        TrustManagerFactory managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        managers.init(roots);
        return managers.getTrustManagers();
    }

    private static PrivateKey privateKey(Path file, String password) throws IOException {
        try (PEMParser parser = new PEMParser(new StringReader(new String(read(file, "sslkey"), ISO_8859_1)))) {
            // Parameters or certificates may come first.
            for (Object entry = parser.readObject(); entry != null; entry = parser.readObject()) {
                PrivateKeyInfo key = keyIn(entry, password.toCharArray());
                if (key != null) {
                    return new JcaPEMKeyConverter().getPrivateKey(key);
                }
            }
        }
        throw new IOException("sslkey " + file + " holds no private key");
    }

    private static @Nullable PrivateKeyInfo keyIn(Object entry, char[] password) throws IOException {
        try {
            if (entry instanceof PKCS8EncryptedPrivateKeyInfo encrypted) {
                return encrypted.decryptPrivateKeyInfo(new JcePKCSPBEInputDecryptorProviderBuilder()
                        .setProvider(new BouncyCastleProvider())
                        .build(password));
            }
            if (entry instanceof PEMEncryptedKeyPair encrypted) {
                return encrypted
                        .decryptKeyPair(new BcPEMDecryptorProvider(password))
                        .getPrivateKeyInfo();
            }
        } catch (IOException | PKCSException e) {
            throw new IOException("sslkey is encrypted, and sslpassword does not open it");
        }
        return entry instanceof PEMKeyPair pair
                ? pair.getPrivateKeyInfo()
                : entry instanceof PrivateKeyInfo key ? key : null;
    }

    private static Certificate[] certificates(Path file, String keyword) throws IOException {
        try {
            return CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(read(file, keyword)))
                    .toArray(Certificate[]::new);
        } catch (GeneralSecurityException e) {
            throw new IOException(keyword + " " + file + " does not hold certificates");
        }
    }

    /** Errors here have no cause, since users are shown the innermost one. */
    private static byte[] read(Path file, String keyword) throws IOException {
        if (!Files.isReadable(file)) {
            throw new IOException(keyword + " " + file + " does not exist, or this user may not read it");
        }
        return Files.readAllBytes(file);
    }

    private static Path file(Properties login, PGProperty property, String usualName) {
        String named = property.getOrNull(login);
        return named != null
                ? Path.of(named)
                : Path.of(
                        requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")),
                        ".postgresql",
                        usualName);
    }

    private static KeyStore emptyStore(String type) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(type);
        store.load(null, null);
        return store;
    }
}
