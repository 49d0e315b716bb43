package io.pgsoak.sample.host;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.model.Secrets;
import java.io.IOException;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What this machine is. What cannot be found out is null. */
public final class Machine {
    private static final int MAX_PROCESSORS_ASKED = 16;

    private Machine() {}

    /** Hardware, virtualisation and kernel, and the file system under a directory. */
    public static ObjectNode describe(Optional<Path> directory) {
        String processors = Proc.read("/proc/cpuinfo");
        ObjectNode machine = JsonNodeFactory.instance
                .objectNode()
                .put(
                        "processor",
                        Proc.values(processors, "model name").findFirst().orElse(null))
                .put("architecture", System.getProperty("os.arch"))
                .put("cores", Runtime.getRuntime().availableProcessors())
                .put("governor", known(Proc.read("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor")))
                .put(
                        "memoryBytes",
                        Proc.number(Proc.read("/proc/meminfo"), "MemTotal")
                                .map(kilobytes -> kilobytes.longValue() * 1024)
                                .orElse(null))
                .put(
                        "transparentHugePages",
                        known(Proc.read("/sys/kernel/mm/transparent_hugepage/enabled")
                                .replaceAll(".*\\[|].*", "")))
                .put(
                        "product",
                        known((Proc.read("/sys/class/dmi/id/sys_vendor") + " "
                                        + Proc.read("/sys/class/dmi/id/product_name"))
                                .strip()))
                .put(
                        "virtualMachine",
                        Proc.values(processors, "flags")
                                .findFirst()
                                .map(flags -> Proc.words(flags).contains("hypervisor"))
                                .orElse(null))
                .put(
                        "container",
                        Stream.of("/.dockerenv", "/run/.containerenv", "/run/systemd/container")
                                        .map(Path::of)
                                        .anyMatch(Files::exists)
                                || System.getenv("KUBERNETES_SERVICE_HOST") != null)
                .put(
                        "system",
                        Proc.values(Proc.read("/etc/os-release"), "PRETTY_NAME=")
                                .findFirst()
                                .orElse(System.getProperty("os.name"))
                                .replace("\"", ""))
                .put("kernel", System.getProperty("os.version"));
        return machine.set("fileSystem", directory.flatMap(Machine::fileSystem).orElse(NullNode.instance));
    }

    /** The mean frequency of the first few processors. */
    static OptionalDouble hertz() {
        OptionalDouble scaled = IntStream.range(0, MAX_PROCESSORS_ASKED)
                .mapToObj(cpu -> Proc.read("/sys/devices/system/cpu/cpu" + cpu + "/cpufreq/scaling_cur_freq"))
                .takeWhile(kilohertz -> kilohertz.matches("[0-9]+"))
                .mapToDouble(kilohertz -> Double.parseDouble(kilohertz) * 1e3)
                .average();
        return scaled.isPresent()
                ? scaled
                : Proc.values(Proc.read("/proc/cpuinfo"), "cpu MHz")
                        .filter(value -> value.matches("[0-9.]+"))
                        .mapToDouble(megahertz -> Double.parseDouble(megahertz) * 1e6)
                        .average();
    }

    /** The directory in {@code /sys} of the block device that a path lies on. */
    static Optional<Path> device(Path path) {
        try {
            long device = (Long) Files.getAttribute(path, "unix:dev");
            long major = (device >> 8) & 0xFFF;
            long minor = (device & 0xFF) | ((device >> 12) & 0xFFFFFF00L);
            return Optional.of(Path.of("/sys/dev/block/" + major + ":" + minor)).filter(Files::isDirectory);
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static Optional<JsonNode> fileSystem(Path directory) {
        try {
            FileStore store = Files.getFileStore(directory);
            List<String> mount = Proc.values(Proc.read("/proc/mounts"), store.name() + " ")
                    .findFirst()
                    .map(Proc::words)
                    .orElse(List.of());
            return Optional.of(JsonNodeFactory.instance
                    .objectNode()
                    .put("type", store.type())
                    .put("device", store.name())
                    .put("options", mount.size() > 2 ? Secrets.mask(mount.get(2)) : null)
                    .put("totalBytes", store.getTotalSpace())
                    .put("freeBytes", store.getUsableSpace()));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private static @Nullable String known(String text) {
        return text.isEmpty() ? null : text;
    }
}
