package io.pgsoak.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.os.FileErrors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.net.Socket;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CRL;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.callback.PasswordCallback;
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
import org.postgresql.ssl.LazyKeyManager;
import org.postgresql.ssl.NonValidatingFactory;
import org.postgresql.ssl.PKCS12KeyManager;
import org.postgresql.ssl.WrappedFactory;
import org.postgresql.util.PSQLException;

/**
 * TLS by libpq's rules and with its files. Of the keys in PEM, the driver itself reads only plain RSA in PKCS #8, and it
 * verifies nothing under {@code sslmode=require}. It makes one of these for each connection, so a renewed certificate needs
 * no restart.
 */
public final class PemTls extends WrappedFactory {
    private static final char[] IN_MEMORY = new char[0];

    /** Properties that reach this class through the driver. */
    private static final String MODE = "pgsoak.sslmode";

    private static final String HOST_NAME = "pgsoak.host";

    private final Properties login;

    public PemTls(Properties login) throws IOException, GeneralSecurityException, PSQLException {
        this.login = login;
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(identity(login), new TrustManager[] {trust(login)}, null);
        factory = context.getSocketFactory();
    }

    /** Has the driver leave TLS to this, unless the URL names another factory. Takes the host's name, if it has one. */
    static void install(Properties login, @Nullable String hostName) {
        if (login.putIfAbsent(PGProperty.SSL_FACTORY.getName(), PemTls.class.getName()) == null) {
            String mode = login.getProperty(PGProperty.SSL_MODE.getName(), "prefer");
            login.setProperty(MODE, mode);
            login.setProperty(HOST_NAME, requireNonNullElse(hostName, ""));
            PGProperty.SSL_MODE.set(login, mode.startsWith("verify") ? "require" : mode);
        }
    }

    @Override
    public Socket createSocket(Socket plain, String address, int port, boolean autoClose) throws IOException {
        String name = login.getProperty(HOST_NAME, "");
        SSLSocket socket = (SSLSocket) super.createSocket(plain, name.isEmpty() ? address : name, port, autoClose);
        SSLParameters parameters = socket.getSSLParameters();
        String oldest = login.getProperty("ssl_min_protocol_version", "TLSv1.2");
        String newest = login.getProperty("ssl_max_protocol_version");
        // The names of the versions sort in their order.
        parameters.setProtocols(Stream.of(parameters.getProtocols())
                .filter(version -> version.compareTo(oldest) >= 0 && (newest == null || version.compareTo(newest) <= 0))
                .toArray(String[]::new));
        if (!login.getProperty("sslsni", "1").startsWith("1")) {
            parameters.setServerNames(List.of());
        }
        socket.setSSLParameters(parameters);
        return socket;
    }

    private static KeyManager[] identity(Properties login) throws IOException, GeneralSecurityException, PSQLException {
        Path certificate = file(login, "sslcert", "postgresql.crt");
        Path key = file(login, "sslkey", "postgresql.key");
        if (!Files.exists(key) && Files.exists(file(login, "sslkey", "postgresql.pk8"))) {
            key = file(login, "sslkey", "postgresql.pk8");
        }
        boolean isStore = key.toString().matches("(?is).*\\.(p12|pfx)");
        if ("disable".equals(login.getProperty("sslcertmode")) || !(isStore || Files.exists(certificate))) {
            return new KeyManager[0];
        }
        String text = new String(ClientFiles.read(key, "sslkey"), ISO_8859_1);
        String password = requireNonNullElse(PGProperty.SSL_PASSWORD.getOrNull(login), "");
        if (!text.contains("-----BEGIN ")) {
            return new KeyManager[] {driversOwn(isStore ? null : certificate, key, password)};
        }
        ClientFiles.requirePrivateKey(key);
        // This type of store keeps a key without slow key derivation.
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry(
                "client",
                privateKey(key, text, password),
                IN_MEMORY,
                certificates(certificate, "sslcert").toArray(Certificate[]::new));
        KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(store, IN_MEMORY);
        return managers.getKeyManagers();
    }

    /** For a key in DER with its certificate, or for a PKCS #12 store. These keep their errors until they are asked. */
    private static KeyManager driversOwn(@Nullable Path certificate, Path key, String password) throws PSQLException {
        CallbackHandler answers = callbacks -> Stream.of(callbacks)
                .forEach(callback -> ((PasswordCallback) callback).setPassword(password.toCharArray()));
        if (certificate == null) {
            PKCS12KeyManager store = new PKCS12KeyManager(key.toString(), answers);
            store.getPrivateKey("user");
            store.throwKeyManagerException();
            return store;
        }
        LazyKeyManager der = new LazyKeyManager(certificate.toString(), key.toString(), answers, false);
        der.getPrivateKey("user");
        der.throwKeyManagerException();
        return der;
    }

    /** Wherever there is a file of root certificates, the server's must come from one of them, in any mode. */
    private static TrustManager trust(Properties login) throws IOException, GeneralSecurityException {
        String mode = login.getProperty(MODE, "");
        String host = mode.equals("verify-full") ? login.getProperty(HOST_NAME, "") : null;
        if ("".equals(host)) {
            throw new IOException("sslmode=verify-full needs a host beside hostaddr");
        }
        if ("system".equals(PGProperty.SSL_ROOT_CERT.getOrNull(login))) {
            return ServerTrust.ofSystem(host);
        }
        Path roots = file(login, "sslrootcert", "root.crt");
        return mode.startsWith("verify") || Files.exists(roots)
                ? ServerTrust.of(certificates(roots, "sslrootcert"), revocationLists(login), host)
                : new NonValidatingFactory.NonValidatingTM();
    }

    private static List<CRL> revocationLists(Properties login) throws IOException {
        List<Path> files = new ArrayList<>();
        String directory = login.getProperty("sslcrldir");
        if (directory == null || login.containsKey("sslcrl")) {
            Stream.of(file(login, "sslcrl", "root.crl")).filter(Files::exists).forEach(files::add);
        }
        if (directory != null) {
            // The names that openssl rehash gives.
            try (DirectoryStream<Path> hashed = Files.newDirectoryStream(Path.of(directory), "*.r[0-9]*")) {
                hashed.forEach(files::add);
            } catch (IOException e) {
                throw new IOException("sslcrldir " + directory + " cannot be read: " + FileErrors.reason(e));
            }
            if (files.isEmpty()) {
                throw new IOException("sslcrldir " + directory + " has no list that openssl rehash has named");
            }
        }
        List<CRL> lists = new ArrayList<>();
        for (Path file : files) {
            try {
                lists.addAll(CertificateFactory.getInstance("X.509")
                        .generateCRLs(new ByteArrayInputStream(ClientFiles.read(file, "sslcrl"))));
            } catch (GeneralSecurityException e) {
                throw new IOException("sslcrl " + file + " does not hold revocation lists");
            }
        }
        return lists;
    }

    private static PrivateKey privateKey(Path file, String text, String password) throws IOException {
        try (PEMParser parser = new PEMParser(new StringReader(text))) {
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

    /** Errors here have no cause, since users are shown the innermost one. */
    private static List<X509Certificate> certificates(Path file, String keyword) throws IOException {
        try {
            return CertificateFactory.getInstance("X.509")
                    .generateCertificates(new ByteArrayInputStream(ClientFiles.read(file, keyword)))
                    .stream()
                    .map(X509Certificate.class::cast)
                    .toList();
        } catch (GeneralSecurityException e) {
            throw new IOException(keyword + " " + file + " does not hold certificates");
        }
    }

    private static Path file(Properties login, String keyword, String usualName) {
        String named = login.getProperty(keyword);
        return named != null
                ? Path.of(named)
                : Path.of(ClientFiles.home(login.getProperty(ConnectionString.HOME)), ".postgresql", usualName);
    }
}
