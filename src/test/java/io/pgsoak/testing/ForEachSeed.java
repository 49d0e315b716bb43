package io.pgsoak.testing;

import com.google.common.base.Splitter;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs a class of simulations once for each of {@code -Dsimulation.seeds}. Its constructor takes the seed. */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("seeded")
@ParameterizedClass(name = "seed {0}")
@MethodSource("io.pgsoak.testing.ForEachSeed$Seeds#all")
public @interface ForEachSeed {
    /** The source of the seeds. */
    final class Seeds {
        private Seeds() {}

        public static Stream<Long> all() {
            return Splitter.on(',')
                    .splitToStream(System.getProperty("simulation.seeds", "1"))
                    .map(Long::valueOf);
        }
    }
}
