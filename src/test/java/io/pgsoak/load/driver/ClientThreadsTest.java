package io.pgsoak.load.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.testing.Await;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
class ClientThreadsTest {
    private static final int CROWD = 128 * Runtime.getRuntime().availableProcessors();

    @Test
    void onlyACrowdGetsALowerPriority() throws Exception {
        int own = OsThread.current().niceness();

        assertNiceness(4, own);
        assertNiceness(CROWD, Math.min(19, own + 2));
        assertThat(OsThread.current().niceness()).isEqualTo(own);
    }

    private static void assertNiceness(int clients, int expected) throws Exception {
        Set<OsThread> seen = ConcurrentHashMap.newKeySet();
        Semaphore ends = new Semaphore(0);
        ClientThreads threads = new ClientThreads(clients, true);
        threads.start(Collections.nCopies(clients, () -> {
            seen.add(OsThread.current());
            ends.acquireUninterruptibly();
            return ClientThreads.Client.ENDED;
        }));
        Await.until(
                "all have that niceness",
                () -> seen.size() == clients && seen.stream().allMatch(thread -> thread.niceness() == expected));
        assertThat(threads.awaitEnd(Duration.ZERO)).isEqualTo(clients);
        ends.release(clients);
        assertThat(threads.awaitEnd(Duration.ofMinutes(1))).isZero();
    }

    @Test
    void clientsThatRestMissNoWakingAndAreNeverOnTwoThreads() throws Exception {
        AtomicInteger order = new AtomicInteger();
        AtomicInteger overlaps = new AtomicInteger();
        AtomicIntegerArray heard = new AtomicIntegerArray(CROWD);
        ClientThreads threads = new ClientThreads(CROWD, true);
        threads.start(IntStream.range(0, CROWD)
                .mapToObj(client -> {
                    AtomicInteger inside = new AtomicInteger();
                    return (ClientThreads.Client) () -> {
                        overlaps.addAndGet(inside.getAndIncrement());
                        heard.set(client, order.get());
                        inside.decrementAndGet();
                        // Some alarms ring just as they are cancelled.
                        return heard.get(client) < 0
                                ? ClientThreads.Client.ENDED
                                : client % 8 == 0 ? 1_000_000 : Long.MAX_VALUE / 2;
                    };
                })
                .toList());
        for (int round = 0; round < 20; round++) {
            for (int burst = 0; burst < 10; burst++) {
                order.incrementAndGet();
                threads.wakeAll();
            }
            Await.until(
                    "all have heard",
                    () -> IntStream.range(0, CROWD).allMatch(client -> heard.get(client) == order.get()));
        }
        order.set(-1);
        threads.wakeAll();
        assertThat(threads.awaitEnd(Duration.ofMinutes(1))).isZero();
        assertThat(overlaps).hasValue(0);
    }
}
