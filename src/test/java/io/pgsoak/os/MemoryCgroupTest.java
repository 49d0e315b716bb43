package io.pgsoak.os;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class MemoryCgroupTest {
    private static final String FIRST = "35 25 0:30 / /sys/fs/cgroup/memory rw shared:15 - cgroup cgroup rw,memory";
    private static final String SECOND = "26 25 0:23 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw,nsdelegate";

    @Test
    void theFirstVersionHasTheControllerWhereBothAreMounted() {
        assertThat(MemoryCgroup.locate(List.of("0::/b", "4:memory:/a"), List.of(SECOND, FIRST)))
                .contains(Path.of("/sys/fs/cgroup/memory/a"));
        assertThat(MemoryCgroup.locate(List.of("0::/system.slice/pgsoak.service"), List.of(SECOND)))
                .contains(Path.of("/sys/fs/cgroup/unified/system.slice/pgsoak.service"));
    }

    @Test
    void aContainerFindsOnlyItsOwnPartOfTheTree() {
        List<String> mounts = List.of("35 25 0:30 /docker/1f /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory");

        assertThat(MemoryCgroup.locate(List.of("4:memory:/docker/1f"), mounts))
                .contains(Path.of("/sys/fs/cgroup/memory"));
        assertThat(MemoryCgroup.locate(List.of("4:memory:/other"), mounts)).isEmpty();
        assertThat(MemoryCgroup.locate(List.of("0::/../outside"), List.of(SECOND)))
                .isEmpty();
    }
}
