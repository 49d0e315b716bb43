package io.pgsoak.postgres;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CRL;
import java.security.cert.CertStore;
import java.security.cert.CertificateException;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.TrustAnchor;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.CertPathTrustManagerParameters;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Verifies a server's certificate: its authority, that it is not revoked and, if a host is given, its name. */
final class ServerTrust implements X509TrustManager {
    private final X509TrustManager authorities;
    private final @Nullable String host;

    private ServerTrust(TrustManagerFactory managers, @Nullable String host) {
        authorities = (X509TrustManager) managers.getTrustManagers()[0];
        this.host = host;
    }

    static ServerTrust ofSystem(@Nullable String host) throws GeneralSecurityException {
        TrustManagerFactory managers = TrustManagerFactory.getInstance("PKIX");
        managers.init((KeyStore) null);
        return new ServerTrust(managers, host);
    }

    /** As in libpq, a chain must end in a root, and with any revocation list each authority in it must have one. */
    static ServerTrust of(List<X509Certificate> trusted, List<CRL> revoked, @Nullable String host)
            throws IOException, GeneralSecurityException {
        Set<TrustAnchor> roots = trusted.stream()
                .filter(each -> each.getSubjectX500Principal().equals(each.getIssuerX500Principal()))
                .map(root -> new TrustAnchor(root, null))
                .collect(Collectors.toSet());
        if (roots.isEmpty()) {
            throw new IOException("sslrootcert holds no root certificate, one that has signed itself");
        }
        PKIXBuilderParameters parameters = new PKIXBuilderParameters(roots, null);
        parameters.setRevocationEnabled(!revoked.isEmpty());
        parameters.addCertStore(CertStore.getInstance(
                "Collection",
                new CollectionCertStoreParameters(
                        Stream.concat(trusted.stream(), revoked.stream()).toList())));
        TrustManagerFactory managers = TrustManagerFactory.getInstance("PKIX");
        managers.init(new CertPathTrustManagerParameters(parameters));
        return new ServerTrust(managers, host);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
        authorities.checkServerTrusted(chain, type);
        // Java passes over the dates of a certificate that is itself the root.
        chain[0].checkValidity();
        if (host != null && !CertificateName.fits(chain[0], host)) {
            throw new CertificateException(
                    "the host " + host + " could not be verified: the server's certificate is for another");
        }
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
        authorities.checkClientTrusted(chain, type);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return authorities.getAcceptedIssuers();
    }
}
