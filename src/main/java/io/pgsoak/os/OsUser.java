package io.pgsoak.os;

import com.sun.security.auth.module.UnixSystem;
import io.pgsoak.model.SoakException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Who the private server runs as. PostgreSQL refuses root, so root borrows an account. */
public final class OsUser {
    private static final String UNPRIVILEGED = "nobody";
    private static final Duration QUICK = Duration.ofSeconds(30);

    /** The command that switches to the account; empty for our own. */
    private final List<String> prefix;

    private final String name;
    private final int uid;

    private OsUser(List<String> prefix, String name, int uid) {
        this.prefix = prefix;
        this.name = name;
        this.uid = uid;
    }

    public static boolean isRoot() {
        return new UnixSystem().getUid() == 0 && "root".equals(System.getProperty("user.name"));
    }

    /** The account for a cluster, which need not exist yet. One that exists keeps its owner. */
    public static OsUser forCluster(Path data) throws IOException, InterruptedException {
        if (!isRoot()) {
            return new OsUser(List.of(), System.getProperty("user.name"), -1);
        }
        String owner = Files.exists(data) ? Files.getOwner(data).getName() : UNPRIVILEGED;
        String name = owner.equals("root") ? UNPRIVILEGED : owner;
        int uid = id("-u", name);
        Optional<Path> setpriv = Program.onPath("setpriv");
        if (setpriv.isPresent()) {
            return new OsUser(
                    List.of(setpriv.get().toString(), "--reuid=" + uid, "--regid=" + id("-g", name), "--clear-groups"),
                    name,
                    uid);
        }
        Path other = Program.onPath("runuser")
                .or(() -> Program.onPath("sudo"))
                .orElseThrow(() -> SoakException.unable(
                        "PostgreSQL does not run as root, and there is no setpriv, runuser or sudo to switch users.",
                        "Run pgsoak as an ordinary user, or install util-linux."));
        return new OsUser(List.of(other.toString(), "-u", name, "--"), name, uid);
    }

    public String name() {
        return name;
    }

    public Program.Result run(Duration limit, String... command) throws InterruptedException {
        return run(List.of(), limit, command);
    }

    /** Takes a launcher, which still runs as this process's user. */
    public Program.Result run(List<String> launcher, Duration limit, String... command) throws InterruptedException {
        return Program.run(
                Stream.of(launcher, prefix, Arrays.asList(command))
                        .flatMap(List::stream)
                        .toList(),
                limit);
    }

    /** Whether the account can get to a directory or run a program, through every directory above it. */
    public boolean canReach(Path path) throws InterruptedException {
        return prefix.isEmpty() || run(QUICK, "test", "-x", path.toString()).succeeded();
    }

    public void own(Path path) throws IOException {
        if (!prefix.isEmpty()) {
            Files.setAttribute(path, "unix:uid", uid, LinkOption.NOFOLLOW_LINKS);
        }
    }

    private static int id(String option, String name) throws InterruptedException {
        Program.Result result = Program.run(List.of("id", option, name), QUICK);
        if (!result.succeeded()) {
            throw SoakException.unable(
                    "PostgreSQL does not run as root, and there is no user " + name + " to run it.",
                    "Run pgsoak as an ordinary user.");
        }
        return (int) Long.parseLong(result.output().strip());
    }
}
