package io.pgsoak.testing;

import java.nio.file.Files;
import java.nio.file.Path;

/** A certificate authority of a test's own, made with openssl as a user would make it. */
public final class Certificates {
    private final Path directory;

    public Certificates(Path directory) throws Exception {
        this.directory = Files.createDirectories(directory);
        openssl(
                "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=authority -keyout ca.key -out ca.crt");
    }

    public Path file(String name) {
        return directory.resolve(name);
    }

    /** Makes NAME.crt and NAME.key, in PEM. */
    public void issue(String name, String algorithm, String commonName) throws Exception {
        openssl("req -x509 -newkey " + algorithm + " -nodes -days 2 -CA ca.crt -CAkey ca.key -subj /CN=" + commonName
                + " -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:" + commonName
                + " -keyout " + name + ".key -out " + name + ".crt");
    }

    public void openssl(String arguments) throws Exception {
        Shell.run(directory, ("openssl " + arguments).split(" ", -1)).succeeded();
    }
}
