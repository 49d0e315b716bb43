package io.pgsoak.config;

import io.pgsoak.model.SoakException;
import java.net.URI;
import java.net.URISyntaxException;

/** Checks a receiver's URL without ever showing it. */
final class SecretUrl {
    private SecretUrl() {}

    /** Takes the name of the key that holds the URL, for errors. */
    static URI parse(String name, String text) {
        URI url;
        try {
            url = new URI(text);
        } catch (URISyntaxException e) {
            throw wrong(name, "has a fault at character " + (e.getIndex() + 1));
        }
        if (!"http".equalsIgnoreCase(url.getScheme()) && !"https".equalsIgnoreCase(url.getScheme())) {
            throw wrong(name, "does not begin with http:// or https://");
        }
        if (url.getHost() == null || url.getPort() == 0 || url.getPort() > 65535) {
            throw wrong(name, "has no valid host and port");
        }
        return url;
    }

    private static SoakException wrong(String name, String fault) {
        return SoakException.badInput(
                "The URL in " + name + " " + fault + ". It is not shown, since it may be a secret.",
                "A host has letters, digits, dots and hyphens. In a password or a path, write a space as %20, @ as %40 and % as %25.");
    }
}
