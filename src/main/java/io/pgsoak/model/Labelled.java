package io.pgsoak.model;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** An enum whose constants are written in lower case wherever they leave the program. */
public interface Labelled {
    String name();

    default String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    static <E extends Enum<E> & Labelled> Optional<E> find(Class<E> type, String label) {
        return Arrays.stream(type.getEnumConstants())
                .filter(constant -> constant.label().equals(label))
                .findFirst();
    }

    static <E extends Enum<E> & Labelled> E parse(Class<E> type, String label) {
        return find(type, label)
                .orElseThrow(() -> new IllegalArgumentException("no " + type.getSimpleName() + " is called " + label));
    }
}
