package io.pgsoak.chaos;

import io.pgsoak.testing.Await;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** One real run through a seeded series of faults. The arguments are a directory, their number, and the seed. */
public final class Chaos {
    /**
     * A fault as it was caused.
     *
     * @param killedAt when pgsoak was killed, by it or on top of it; null if it was not
     */
    record Blow(ChaosFault fault, Instant from, Instant to, Instant killedAt) {}

    private static final int MIN_SECONDS = 6;

    /** Longer than every time limit that pgsoak has for its connections. */
    private static final int MAX_SECONDS = 25;

    private Chaos() {}

    public static void main(String[] arguments) throws Exception {
        int faults = Integer.parseInt(arguments[1]);
        Random random = new Random(Long.parseLong(arguments[2]));
        // The short form has each fault once, for the shortest time.
        boolean brief = faults <= ChaosFault.values().length;
        List<Blow> blows = new ArrayList<>();
        List<ChaosFault> deck = new ArrayList<>();
        try (Rig rig = new Rig(Path.of(arguments[0]))) {
            Await.until("the data is being loaded", () -> rig.setUpSessions("query LIKE 'COPY%'") > 0);
            System.out.println("A black hole while the data is loaded");
            ChaosFault.Undo hole = rig.blackHole();
            rig.awaitWell();
            hole.run();
            while (blows.size() < faults) {
                if (deck.isEmpty()) {
                    deck.addAll(List.of(ChaosFault.values()));
                    Collections.shuffle(deck, random);
                }
                ChaosFault fault = deck.remove(0);
                int seconds = !fault.lasts() ? 0 : brief ? MIN_SECONDS : random.nextInt(MIN_SECONDS, MAX_SECONDS + 1);
                boolean alsoKill = !brief && fault.mayCoincide() && random.nextInt(4) == 0;
                System.out.printf(
                        "%2d %s %s%s%s%n",
                        blows.size() + 1,
                        Instant.now().truncatedTo(ChronoUnit.SECONDS),
                        fault,
                        seconds == 0 ? "" : " for " + seconds + " s",
                        alsoKill ? ", and pgsoak is killed meanwhile" : "");
                blows.add(inject(rig, fault, seconds, alsoKill, random));
                rig.awaitWell();
            }
            Audit.conduct(rig, blows);
        }
    }

    private static Blow inject(Rig rig, ChaosFault fault, int seconds, boolean alsoKill, Random random)
            throws Exception {
        Thread.sleep(random.nextInt(1000));
        Instant from = Instant.now();
        ChaosFault.Undo undo = fault.inject(rig, random);
        Instant killedAt = fault == ChaosFault.KILL_PGSOAK ? from : null;
        Thread.sleep(seconds * 500L);
        if (alsoKill) {
            killedAt = Instant.now();
            rig.kill();
            rig.revive();
        }
        Thread.sleep(seconds * 500L);
        undo.run();
        return new Blow(fault, from, Instant.now(), killedAt);
    }
}
