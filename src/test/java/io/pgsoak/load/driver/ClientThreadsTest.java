package io.pgsoak.load.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class ClientThreadsTest {
    @Test
    void onlyACrowdGetsALowerPriority() throws InterruptedException {
        int own = OsThread.current().niceness();

        assertThat(nicenessOf(4)).containsExactly(own);
        assertThat(nicenessOf(64 * Runtime.getRuntime().availableProcessors())).containsExactly(Math.min(19, own + 6));
        assertThat(OsThread.current().niceness()).isEqualTo(own);
    }

    private static Set<Integer> nicenessOf(int clients) throws InterruptedException {
        Set<Integer> seen = ConcurrentHashMap.newKeySet();
        Runnable client = () -> seen.add(OsThread.current().niceness());
        for (Thread thread : ClientThreads.start(Collections.nCopies(clients, client), true)) {
            thread.join();
        }
        return seen;
    }
}
