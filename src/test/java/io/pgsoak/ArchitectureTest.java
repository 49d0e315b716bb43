package io.pgsoak;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final List<String> PURE = List.of("model", "config", "history", "diagnosis");

    /** A package may use only those before it. */
    private static final List<String> ORDER = List.of(
            "model",
            "config",
            "history",
            "diagnosis",
            "os",
            "postgres",
            "load",
            "sample",
            "capture",
            "report",
            "store",
            "run",
            "experiment",
            "app");

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.pgsoak");

    @Test
    void packagesUseOnlyThoseBeforeThem() {
        for (int i = 0; i < ORDER.size() - 1; i++) {
            noClasses()
                    .that()
                    .resideInAnyPackage(patterns(ORDER.subList(i, i + 1)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(patterns(ORDER.subList(i + 1, ORDER.size())))
                    .check(CLASSES);
        }
    }

    @Test
    void noPackagesUseEachOtherAtAnyDepth() {
        slices().matching("io.pgsoak.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void everyPackageHasItsPlaceAndSaysWhatItIsFor() {
        for (String name :
                CLASSES.stream().map(JavaClass::getPackageName).distinct().toList()) {
            assertThat(ORDER)
                    .as(name)
                    .contains(Splitter.on('.').splitToList(name).get(2));
            assertThat(Path.of("src/main/java", name.replace('.', '/'), "package-info.java"))
                    .content()
                    .contains("/**", "@NullMarked");
        }
    }

    @Test
    void purePackagesHaveNoInputOutputThreadsOrClock() {
        noClasses()
                .that()
                .resideInAnyPackage(patterns(PURE))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "java.nio.file..", "java.sql..", "java.util.concurrent..", "org.jdbi..", "org.slf4j..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class, System.class, java.time.Clock.class)
                .orShould()
                .callMethod(Instant.class, "now")
                .check(CLASSES);
    }

    /** The rest of the code sees a cluster as one server, whose alerts may name a node in their subjects. */
    @Test
    void onlyOneSeamInEachLayerKnowsOfNodes() {
        noClasses()
                .that()
                .resideOutsideOfPackages("io.pgsoak.model", "io.pgsoak.diagnosis.cluster")
                .and()
                .haveNameNotMatching(named("Citus|ClusterSampling|RelationLevels|ClusterView|Anonymizer"))
                .should()
                .dependOnClassesThat()
                .haveNameMatching(named("Node|NodeInput|ShardNames"))
                .check(CLASSES);
        noClasses()
                .that()
                .haveNameNotMatching(named(
                        "Citus|ClusterSampling|Dataset|SchemaLocks|SchemaObjects|SetUpSessions|Endpoints|CheckContext"))
                .should()
                .dependOnClassesThat()
                .haveNameMatching(named("Citus"))
                .check(CLASSES);
        noClasses()
                .that()
                .resideOutsideOfPackage("io.pgsoak.diagnosis.cluster")
                .and()
                .haveNameNotMatching(named("Engine"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.pgsoak.diagnosis.cluster")
                .check(CLASSES);
    }

    @Test
    void noTwoClassesHaveOneName() {
        assertThat(CLASSES.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getSimpleName().equals("package-info"))
                        .map(JavaClass::getSimpleName))
                .doesNotHaveDuplicates();
    }

    private static String[] patterns(List<String> names) {
        return names.stream().map(name -> "io.pgsoak." + name + "..").toArray(String[]::new);
    }

    /** Matches our classes with any of these simple names, and those nested in them. */
    private static String named(String names) {
        return "io\\.pgsoak\\..*\\.(" + names + ")(\\$.*)?";
    }
}
