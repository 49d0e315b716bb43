package io.pgsoak.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.codahale.metrics.MetricRegistry;
import com.codahale.metrics.health.HealthCheckRegistry;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import io.dropwizard.configuration.ConfigurationException;
import io.dropwizard.configuration.DefaultConfigurationFactoryFactory;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.jackson.Jackson;
import io.dropwizard.jersey.validation.Validators;
import io.dropwizard.logging.common.LoggingFactory;
import io.pgsoak.config.Config;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Spelling;
import io.pgsoak.os.FileErrors;
import io.pgsoak.os.PrivateFiles;
import io.pgsoak.report.Json;
import jakarta.validation.ValidatorFactory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Dropwizard's part of the settings, the {@code server} and {@code logging} keys, and what is made from them. */
public final class DropwizardConfig {
    static final String NAME = "pgsoak";

    private static volatile @Nullable LoggingFactory logging;

    private final ObjectMapper mapper = Jackson.newObjectMapper();
    private final ValidatorFactory validators = Validators.newValidatorFactory();
    private final JsonNode keys;
    private final Configuration configuration;

    /** Checks the keys. */
    public DropwizardConfig(Config config) {
        keys = config.dropwizard();
        byte[] document = keys.toString().getBytes(UTF_8);
        try {
            configuration = new DefaultConfigurationFactoryFactory<Configuration>()
                    .create(Configuration.class, validators.getValidator(), mapper.copy(), "dw")
                    .build(path -> new ByteArrayInputStream(document), "configuration");
        } catch (ConfigurationException e) {
            throw explain(e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public DropwizardConfig startLogging() {
        // Logback would print a page of its internals about a file that it cannot open, and go on without it.
        for (JsonNode name : keys.at("/logging/appenders").findValues("currentLogFilename")) {
            Path file = Path.of(name.asText()).toAbsolutePath();
            try {
                Files.createDirectories(requireNonNullElse(file.getParent(), file));
                Files.write(file, new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
                // A link such as /dev/stdout leads to a file that is not pgsoak's.
                if (Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                        && Files.getOwner(file).getName().equals(System.getProperty("user.name"))) {
                    PrivateFiles.restrict(file);
                }
            } catch (IOException e) {
                throw SoakException.unable(
                        "Cannot write the log " + file + ": " + FileErrors.reason(e) + ".",
                        "Name another file in logging.appenders.");
            }
        }
        configuration.getLoggingFactory().configure(new MetricRegistry(), NAME);
        logging = configuration.getLoggingFactory();
        return this;
    }

    /** Waits until what has been logged is written. */
    public static void flushLog() {
        LoggingFactory started = logging;
        if (started != null) {
            started.stop();
        }
    }

    Configuration configuration() {
        return configuration;
    }

    Environment environment() {
        return new Environment(
                NAME,
                Json.styled(mapper.copy()),
                validators,
                new MetricRegistry(),
                getClass().getClassLoader(),
                new HealthCheckRegistry(),
                configuration);
    }

    private static SoakException explain(ConfigurationException error) {
        String hint = "The server and logging keys are Dropwizard's; its configuration reference lists them.";
        if (error.getCause() instanceof JsonMappingException mapping) {
            String key = mapping.getPath().stream()
                    .map(step -> requireNonNullElse(step.getFieldName(), Integer.toString(step.getIndex())))
                    .collect(Collectors.joining("."));
            if (mapping instanceof UnrecognizedPropertyException unknown) {
                String nearest = Spelling.nearest(
                        unknown.getPropertyName(),
                        unknown.getKnownPropertyIds().stream()
                                .map(String::valueOf)
                                .sorted()
                                .toList());
                return SoakException.badInput(
                        "Unknown key " + Format.quote(key) + ".",
                        "Did you mean " + key.substring(0, key.lastIndexOf('.') + 1) + nearest + "?");
            }
            return SoakException.badInput(key + " has a value that it cannot take.", hint);
        }
        return SoakException.badInput(String.join("; ", error.getErrors()) + ".", hint);
    }
}
