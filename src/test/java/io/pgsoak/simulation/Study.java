package io.pgsoak.simulation;

import io.pgsoak.diagnosis.stats.Forecast;
import io.pgsoak.model.Alert;
import io.pgsoak.model.Format;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Prints how the detectors do on simulated months: {@code src/bench/simulate [SEEDS]}. */
public final class Study {
    private static final int MONTH = 30 * World.DAY;

    private Study() {}

    public static void main(String[] arguments) {
        int seeds = arguments.length == 0 ? 3 : Integer.parseInt(arguments[0]);
        Set<String> parts = arguments.length > 1 ? Set.of(arguments[1]) : Set.of("healthy", "falls", "disk");
        for (Noise noise : Noise.values()) {
            for (int seed = 1; seed <= seeds; seed++) {
                String name = noise.name().toLowerCase(Locale.ROOT) + ", seed " + seed + ": ";
                if (parts.contains("healthy")) {
                    healthy(name, new World(seed, noise));
                }
                if (parts.contains("falls")) {
                    fall(name + "20% in 4h, from the start", new World(seed, noise), 0, 4 * World.HOUR, 0.2);
                    fall(name + "20% in 4h, after 2d", new World(seed, noise), 2 * World.DAY, 4 * World.HOUR, 0.2);
                    fall(name + "1% a day for 14d", new World(seed, noise), 0, 14 * World.DAY, 0.14);
                }
                if (parts.contains("disk")) {
                    disk(name, new World(seed, noise));
                }
            }
        }
    }

    private static void healthy(String name, World world) {
        long began = System.nanoTime();
        List<Alert> alerts = world.run(MONTH).alerts();
        System.out.println(name + "30 healthy days took " + Format.number((double) (System.nanoTime() - began) / 1e9)
                + " s, and raised " + Format.count(alerts.size(), "alert"));
        alerts.forEach(alert -> System.out.println("    " + alert));
    }

    private static void fall(String name, World world, int from, int seconds, double size) {
        world.pace = second -> 1 - size * Math.max(0, Math.min(1, (double) (second - from) / seconds));
        List<Alert> alerts = world.run(from + seconds + World.HOUR).alerts();
        System.out.println(name + ": "
                + (alerts.isEmpty()
                        ? "MISSED"
                        : alerts.stream()
                                .map(alert -> alert.name().label() + " after "
                                        + Format.seconds((double) (World.secondOf(alert.firedAt()) - from))
                                        + (alert.isFiring()
                                                ? ", a "
                                                        + alert.diagnosis()
                                                                .severity()
                                                                .label() + " at the end"
                                                : ", resolved"))
                                .collect(Collectors.joining("; "))));
    }

    private static void disk(String name, World world) {
        world.liveGrowth = 700;
        Forecast forecast = world.run(6 * World.HOUR).forecasts().diskFull();
        double actual = world.fillDisk();
        System.out.println(name + "after 6h the disk was forecast to last "
                + Format.seconds(forecast.seconds().doubleValue()) + ", and lasted " + Format.seconds(actual) + " ("
                + Format.percent(forecast.seconds() / actual - 1) + ")");
    }
}
