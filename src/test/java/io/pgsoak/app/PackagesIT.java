package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.report.Json;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Container;
import io.pgsoak.testing.Shell;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The .deb and the tarball, installed as a user installs them. */
@Tag("long")
class PackagesIT {
    private static final Path DIST = Path.of("target/dist");

    @TempDir
    Path directory;

    private Container box;

    private String sh(String line) throws Exception {
        Shell shell = box.run(line);
        assertThat(shell.status())
                .as(() -> line + "\n" + shell.output() + "\n" + log())
                .isZero();
        return shell.output();
    }

    private String log() {
        try {
            return box.run("cat /var/log/pgsoak*.log; systemctl status 'pgsoak*'")
                    .output();
        } catch (IOException | InterruptedException e) {
            return e.toString();
        }
    }

    private String show(String unit, String property) throws Exception {
        return sh("systemctl show --value -p " + property + " " + unit);
    }

    private void awaitLoad(String unit) throws Exception {
        try {
            Await.until(unit + " drives load", () -> show(unit, "StatusText").matches("[1-9].* elapsed.* tps .*"));
        } catch (AssertionError e) {
            throw new AssertionError(log(), e);
        }
    }

    private void awaitRestart(String unit, int count) throws Exception {
        Await.until(
                unit + " has restarted",
                () -> show(unit, "NRestarts").equals("" + count)
                        && show(unit, "SubState").equals("running"));
        awaitLoad(unit);
    }

    private Container boot() throws Exception {
        assumeTrue(System.getProperty("packages") != null, "The packages are built only with -Dpackages");
        box = new Container(directory, DIST);
        return box;
    }

    @Test
    void theDebRunsOneSoakThroughKillsAndAnUpgrade() throws Exception {
        try (Container unused = boot()) {
            sh("dpkg -i /run/dist/*.deb");
            assertThat(sh("systemd-analyze verify --recursive-errors=no pgsoak.service pgsoak@one.service"))
                    .isEmpty();
            assertThat(sh("bash -c '. /usr/share/bash-completion/completions/pgsoak; complete -p pgsoak'"))
                    .contains("_complete_pgsoak");
            assertThat(show("pgsoak", "ActiveState"))
                    .as("installing starts no load")
                    .isEqualTo("inactive");
            // There is no journal here, and the test is less patient than the unit.
            sh("""
                    for unit in pgsoak pgsoak@; do
                      mkdir /run/units/$unit.service.d
                      printf '[Service]\\nStandardOutput=append:/var/log/%%N.log\\nWatchdogSec=25s\\nRestartSec=1s\\n' >/run/units/$unit.service.d/test.conf
                    done
                    systemctl daemon-reload
                    sed -i 's/warehouses:.*/warehouses: 1/; s/rate:.*/rate: 20/; s/duration:.*/duration: forever/' /etc/pgsoak/config.yml
                    systemctl start pgsoak""");
            assertThat(sh("cat /var/lib/pgsoak/address.json"))
                    .as("ready means listening")
                    .contains("127.0.0.1:8080");
            awaitLoad("pgsoak");
            assertThat(sh("stat -c '%U %a' /var/lib/pgsoak/token /var/lib/pgsoak/postgres/data/PG_VERSION"))
                    .isEqualTo("pgsoak 600\npgsoak 600");

            sh("systemctl kill --kill-whom=main --signal=KILL pgsoak");
            awaitRestart("pgsoak", 1);

            sh("pgsoak pause --data-dir /var/lib/pgsoak");
            long paused = Long.parseLong(show("pgsoak", "WatchdogTimestampMonotonic"));
            Await.until(
                    "the watchdog is fed in a pause",
                    () -> Long.parseLong(show("pgsoak", "WatchdogTimestampMonotonic")) > paused + 6_000_000);
            sh("pgsoak resume --data-dir /var/lib/pgsoak");

            sh("systemctl kill --kill-whom=main --signal=STOP pgsoak");
            awaitRestart("pgsoak", 2);

            String before = show("pgsoak", "MainPID");
            sh("""
                    dpkg-deb -R /run/dist/*.deb /tmp/next
                    sed -i 's/^Version: .*/&+next/' /tmp/next/DEBIAN/control
                    dpkg-deb -Znone -b /tmp/next /tmp/next.deb
                    dpkg -i /tmp/next.deb""");
            assertThat(show("pgsoak", "MainPID")).isNotIn(before, "0");
            assertThat(sh("cat /etc/pgsoak/config.yml")).contains("duration: forever");
            awaitLoad("pgsoak");
            assertThat(Json.read(sh("pgsoak runs --json --data-dir /var/lib/pgsoak")))
                    .hasSize(1);
            assertThat(sh("grep -c ' resumes: ' /var/log/pgsoak.log")).isEqualTo("3");

            anInstanceWatchesItWithCredentials();

            sh("printf 'workload.clients: none\\n' >/etc/pgsoak/wrong.yml; ! systemctl start pgsoak@wrong");
            assertThat(show("pgsoak@wrong", "ExecMainStatus")).isEqualTo("2");
            assertThat(show("pgsoak@wrong", "SubState")).as("not auto-restart").isEqualTo("failed");

            sh("dpkg --purge pgsoak");
            assertThat(sh("cat /proc/[0-9]*/comm || true")).doesNotContain("java", "postgres");
            sh("test -s /var/lib/pgsoak/history.db; test ! -e /etc/pgsoak/config.yml");
        }
    }

    /** Its target is the first service's private server. */
    private void anInstanceWatchesItWithCredentials() throws Exception {
        String password = sh("cut -d: -f5 /var/lib/pgsoak/postgres/pgpass");
        sh("""
                port=$(sed -n 4p /var/lib/pgsoak/postgres/data/postmaster.pid)
                printf 'target.url: ${file:url}\\nworkload.type: none\\nserver.connector.port: 8081\\n' >/etc/pgsoak/one.yml
                umask 077
                echo "postgres://pgsoak@127.0.0.1:$port/postgres" >/etc/pgsoak/one.url
                cat /var/lib/pgsoak/postgres/pgpass >/etc/pgsoak/one.pgpass
                mkdir /run/units/pgsoak@one.service.d
                printf '[Service]\\nLoadCredential=url:/etc/pgsoak/one.url\\n' >/run/units/pgsoak@one.service.d/url.conf
                systemctl daemon-reload
                systemctl start pgsoak@one""");
        awaitLoad("pgsoak@one");
        sh("systemctl stop pgsoak@one; test -s /var/lib/pgsoak@one/history.db");
        assertThat(box.run("grep -rlF -e '" + password + "' /var/lib/pgsoak@one /var/log/pgsoak@one.log"))
                .isEqualTo(new Shell(1, ""));
    }

    @Test
    void bothInstallWithoutSystemdAndTheTarballSoaksByItself() throws Exception {
        try (Container unused = boot()) {
            sh("unshare --mount sh -ec 'mount -t tmpfs tmpfs /run/systemd; dpkg -i /run/dist/*.deb'");
            assertThat(sh("setpriv --reuid=pgsoak pgsoak check /etc/pgsoak/config.yml"))
                    .contains("warehouses: 2");

            sh("dpkg --purge pgsoak; tar -C /opt -xf /run/dist/*.tar.gz; ln -s /opt/pgsoak-*/pgsoak /usr/local/bin");
            JsonNode summary = Json.read(
                    sh("cd /srv; pgsoak run --json --warehouses 1 --rate 20 --duration 2s 2>/var/log/pgsoak.log"));
            assertThat(summary.get("state").asText()).isEqualTo("finished");
            assertThat(summary.get("transactions").asInt()).isPositive();
        }
    }
}
