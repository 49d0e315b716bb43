package io.pgsoak.load.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.testing.Await;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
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

    @Test
    void aClientInAReadWantsNoCpuAndABusyOneDoes() throws Exception {
        CompletableFuture<BooleanSupplier> wantsCpu = new CompletableFuture<>();
        Pipe pipe = Pipe.open();
        try (Pipe.SourceChannel source = pipe.source();
                Pipe.SinkChannel sink = pipe.sink()) {
            FutureTask<Integer> reading = new FutureTask<>(() -> {
                wantsCpu.complete(ClientThreads.wantsCpu());
                return source.read(ByteBuffer.allocate(1));
            });
            ClientThreads.start(List.of(reading), true);

            Await.until("it waits", () -> !wantsCpu.get().getAsBoolean());
            assertThat(ClientThreads.wantsCpu().getAsBoolean()).isTrue();
            sink.write(ByteBuffer.allocate(1));
            assertThat(reading.get()).isOne();
        }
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
