package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pgsoak.config.Config;
import io.pgsoak.config.ConfigTree;
import io.pgsoak.model.Format;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Ports;
import io.pgsoak.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The manifests in {@code packaging/kubernetes}. */
class KubernetesTest {
    private static final Path MANIFESTS = Path.of("packaging/kubernetes").toAbsolutePath();

    @TempDir
    Path directory;

    /** Debian's Prometheus is built without Kubernetes. Outside a pod, this one has no API server to ask. */
    @Test
    @Tag("long")
    void prometheusLoadsTheirScrapeConfiguration() throws Exception {
        Path log = directory.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(
                programs() + "/prometheus",
                "--config.file=" + MANIFESTS.resolve("prometheus.yml"),
                "--web.listen-address=127.0.0.1:0");
        builder.environment().clear();
        Process prometheus = builder.directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            Await.until(
                    "Prometheus is up",
                    () -> !prometheus.isAlive() || Files.readString(log).contains("Server is ready"));
            assertThat(log).content().contains("Completed loading of configuration file");
        } finally {
            prometheus.destroyForcibly().onExit().join();
        }
    }

    /** There is no kubelet, so no pod runs. */
    @Test
    @Tag("long")
    void aRealApiServerTakesThemAndScalesTheDrivers() throws Exception {
        String bin = programs();
        String etcd = "http://127.0.0.1:" + Ports.free();
        int port = Ports.free();
        Shell.run(directory, "openssl", "genrsa", "-out", "accounts.key", "2048")
                .succeeded();
        Files.writeString(directory.resolve("tokens.csv"), "test-token,tester,1,system:masters\n");
        Process store = start(
                bin + "/etcd",
                "--listen-client-urls=" + etcd,
                "--advertise-client-urls=" + etcd,
                "--listen-peer-urls=http://127.0.0.1:" + Ports.free());
        Process server = start(
                bin + "/kube-apiserver",
                "--etcd-servers=" + etcd,
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                "--secure-port=" + port,
                "--cert-dir=certificates",
                "--token-auth-file=tokens.csv",
                "--service-cluster-ip-range=10.0.0.0/24",
                "--service-account-issuer=test",
                "--service-account-key-file=accounts.key",
                "--service-account-signing-key-file=accounts.key");
        String kubectl = bin + "/kubectl --kubeconfig=/dev/null --cache-dir=cache --server=https://127.0.0.1:" + port
                + " --certificate-authority=certificates/apiserver.crt --token=test-token --warnings-as-errors -n soak ";
        try {
            Await.until(
                    "the API server is ready",
                    () -> Shell.run(directory, "sh", "-c", kubectl + "get --raw /readyz")
                                    .status()
                            == 0);
            for (String command : List.of(
                    "create namespace soak",
                    "label namespace soak pod-security.kubernetes.io/warn=restricted",
                    "apply --validate=strict -k " + Format.shellWord(MANIFESTS.toString()),
                    "scale deployment/pgsoak-driver --replicas=7")) {
                Shell.run(directory, "sh", "-c", kubectl + command).succeeded();
            }
            assertThat(Shell.run(
                                    directory,
                                    "sh",
                                    "-c",
                                    kubectl + "get deployment/pgsoak-driver -o jsonpath={.spec.replicas}")
                            .succeeded())
                    .isEqualTo("7");
        } finally {
            List.of(server, store)
                    .forEach(process -> process.destroyForcibly().onExit().join());
        }
    }

    @Test
    void theirSettingsAreValid() throws IOException {
        ConfigTree tree = new ConfigTree(Defaults.tree(), Map.of());
        tree.addFile("config.yml", Files.readAllBytes(MANIFESTS.resolve("config.yml")));
        assertThat(new Config(tree.merged(), Map.of()).scale().drivers()).isEqualTo(3);
    }

    private static String programs() {
        String bin = System.getProperty("kubernetes", "");
        assumeTrue(!bin.isEmpty(), "-Dkubernetes=DIR, with etcd, kube-apiserver, kubectl and prometheus, is not given");
        return bin;
    }

    private Process start(String... command) throws IOException {
        return new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
    }
}
