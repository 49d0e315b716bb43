package io.pgsoak.run.drivers;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.store.Store;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Storage;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LeasesTest {
    private static final OffsetDateTime LATER = OffsetDateTime.parse("2999-01-01T00:00:00Z");

    private Handle store;
    private Leases leases;

    @BeforeEach
    void open(@TempDir Path directory) {
        store = Store.open(Configs.of(Storage.POSTGRES.with()).store(), directory)
                .shared()
                .open();
        leases = new Leases(store, 7);
    }

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void aShareHasOneHolderAndASecondCountsOnce() {
        Leases.Grant first = leases.claim(1, 1, "first", 99).orElseThrow();
        assertThat(leases.claim(1, 2, "second", 99)).isEmpty();
        post(first, 100);
        post(first, 100);

        leases.expire(LATER, 102);
        assertThat(leases.renew(first.token(), true)).isFalse();
        Leases.Grant second = leases.claim(1, 2, "second", 102).orElseThrow();
        assertThat(second).isEqualTo(new Leases.Grant(second.token(), 0, 1, 2, first.token()));
        // What the first did before it was fenced still counts.
        post(first, 101);
        post(first, 103);
        post(second, 103);

        assertThat(store.select("SELECT second FROM fleet_ticks ORDER BY 1")
                        .mapTo(long.class)
                        .list())
                .containsExactly(100L, 101L, 103L);
        assertThat(leases.takeLost()).extracting(Leases.Held::driver).containsExactly("first");
        assertThat(leases.takeLost()).isEmpty();
    }

    @Test
    void oneThatIsRenewedOrGivenBackIsNotLost() {
        long token = leases.claim(1, 1, "first", 99).orElseThrow().token();
        leases.expire(
                store.select("SELECT renewed_at + interval '4 s' FROM fleet_leases")
                        .mapTo(OffsetDateTime.class)
                        .one(),
                102);
        assertThat(leases.renew(token, true)).isTrue();

        leases.giveBack(token);
        leases.expire(LATER, 102);

        assertThat(leases.takeLost()).isEmpty();
        assertThat(leases.claim(1, 2, "second", 102).orElseThrow().lostToken()).isZero();
    }

    private void post(Leases.Grant grant, long second) {
        leases.post(grant.token(), second, Reports.of(0, Instant.ofEpochSecond(second), 500, 900));
    }
}
