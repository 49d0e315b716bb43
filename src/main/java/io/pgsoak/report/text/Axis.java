package io.pgsoak.report.text;

import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.report.compare.Comparison;
import java.util.List;

/** What runs are overlaid on. */
public enum Axis implements Labelled {
    TIME,
    TRANSACTIONS;

    /** Where each point of a curve ends. */
    List<? extends Number> positions(Comparison.Curve curve) {
        return this == TIME ? curve.seconds() : curve.transactions();
    }

    String words(double length) {
        return this == TIME ? Format.seconds(length) + " of load" : Format.count(length, "transaction");
    }
}
