package io.pgsoak.run.doctor;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** When an ordinary user logs out, logind removes that user's shared memory, and with it that of a running server. */
final class RemoveIpc implements DoctorCheck {
    /** From the one that yields to the one that wins. */
    private static final List<String> DIRECTORIES =
            List.of("usr/lib/systemd", "usr/local/lib/systemd", "run/systemd", "etc/systemd");

    private static final Pattern SETTING = Pattern.compile("\\s*RemoveIPC\\s*=\\s*(\\w+)\\s*");
    private static final Set<String> OFF = Set.of("no", "n", "false", "f", "off", "0");
    private static final long LAST_SYSTEM_USER = 999;
    private static final long NOBODY = 65_534;

    @Override
    public CheckResult examine(CheckContext context) throws IOException {
        Host host = context.host();
        if (context.local().isEmpty()) {
            return CheckResult.unknown(
                    "The server's host cannot be seen from here.",
                    "If an ordinary user runs it, set RemoveIPC=no in logind.conf there.");
        }
        if (!Files.isDirectory(host.root().resolve("run/systemd/seats"))) {
            return CheckResult.ok("logind does not run here.");
        }
        if (!isOn(host)) {
            return CheckResult.ok("logind has RemoveIPC off.");
        }
        Optional<String> uid = host.value("proc/" + context.local().get().postmaster() + "/status", "Uid:");
        if (uid.isEmpty()) {
            return CheckResult.unknown(
                    "The server's user cannot be seen.", "If it is an ordinary one, set RemoveIPC=no in logind.conf.");
        }
        long number = Long.parseLong(uid.get());
        if (number <= LAST_SYSTEM_USER || number == NOBODY) {
            return CheckResult.ok("The server runs as a system user, whom logind leaves alone.");
        }
        String user = host.lines("etc/passwd").stream()
                .map(Splitter.on(':')::splitToList)
                .filter(fields -> fields.size() > 2 && fields.get(2).equals(uid.get()))
                .map(fields -> fields.get(0))
                .findFirst()
                .orElse(uid.get());
        return host.names("var/lib/systemd/linger").contains(user)
                ? CheckResult.ok("The server's user " + user + " lingers, so logind leaves its memory alone.")
                : CheckResult.warning(
                        "The server runs as " + user
                                + ", and logind will remove its shared memory when that user logs out.",
                        "Run loginctl enable-linger " + user + ", or set RemoveIPC=no in /etc/systemd/logind.conf.");
    }

    /** One main file applies, and then the drop-ins in the order of their names. */
    private static boolean isOn(Host host) throws IOException {
        SortedMap<String, String> files = new TreeMap<>();
        for (String directory : DIRECTORIES) {
            if (Files.exists(host.root().resolve(directory + "/logind.conf"))) {
                files.put("", directory + "/logind.conf");
            }
            for (String name : host.names(directory + "/logind.conf.d")) {
                if (name.endsWith(".conf")) {
                    files.put(name, directory + "/logind.conf.d/" + name);
                }
            }
        }
        boolean on = true;
        for (String file : files.values()) {
            for (String line : host.lines(file)) {
                Matcher setting = SETTING.matcher(line);
                if (setting.matches()) {
                    on = !OFF.contains(setting.group(1).toLowerCase(Locale.ROOT));
                }
            }
        }
        return on;
    }
}
