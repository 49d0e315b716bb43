package io.pgsoak.postgres;

import com.google.common.base.Ascii;
import com.google.common.net.InetAddresses;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.bouncycastle.asn1.x500.RDN;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.cert.jcajce.JcaX509CertificateHolder;

/**
 * Whether a certificate is for a host, by libpq's rule. The driver's own check can only take the address that it connected
 * to, which under {@code hostaddr} is not the host's name.
 */
final class CertificateName {
    private CertificateName() {}

    static boolean fits(X509Certificate certificate, String host) throws CertificateException {
        boolean isAddress = InetAddresses.isInetAddress(host);
        List<String> names = alternatives(certificate, GeneralName.dNSName);
        List<String> addresses = alternatives(certificate, GeneralName.iPAddress);
        // The common name counts only where there is no alternative name of the host's kind.
        if ((isAddress ? addresses : names).isEmpty()) {
            RDN[] common =
                    new JcaX509CertificateHolder(certificate).getSubject().getRDNs(BCStyle.CN);
            if (common.length > 0) {
                names.add(common[0].getFirst().getValue().toString());
            }
        }
        return names.stream().anyMatch(name -> matches(name, host))
                || (isAddress
                        && addresses.stream()
                                .filter(InetAddresses::isInetAddress)
                                .map(InetAddresses::forString)
                                .anyMatch(InetAddresses.forString(host)::equals));
    }

    /** An asterisk stands for the first part of a name. */
    private static boolean matches(String name, String host) {
        return Ascii.equalsIgnoreCase(name, host) || Ascii.equalsIgnoreCase(name, host.replaceFirst("^[^.]+\\.", "*."));
    }

    private static List<String> alternatives(X509Certificate certificate, int type) throws CertificateException {
        List<String> found = new ArrayList<>();
        Collection<List<?>> all = certificate.getSubjectAlternativeNames();
        if (all != null) {
            all.stream().filter(name -> name.get(0).equals(type)).forEach(name -> found.add((String) name.get(1)));
        }
        return found;
    }
}
