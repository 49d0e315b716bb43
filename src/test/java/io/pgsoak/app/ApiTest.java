package io.pgsoak.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.dropwizard.core.setup.Environment;
import io.pgsoak.app.web.Activity;
import io.pgsoak.app.web.DaemonAddress;
import io.pgsoak.app.web.ErrorHandlers;
import io.pgsoak.app.web.Token;
import io.pgsoak.config.Config;
import io.pgsoak.report.Json;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;
import org.glassfish.jersey.server.model.Parameter;
import org.glassfish.jersey.server.model.Resource;
import org.glassfish.jersey.server.model.ResourceMethod;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The API against its own description, on a real Jetty with the history of a run that stalled. */
class ApiTest {
    private static final SchemaRegistry VALIDATOR =
            SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);
    private static final String BUG = "{\"clients\": 13}";

    @TempDir
    static Path directory;

    private static HttpServer http;
    private static Store store;
    private static URI address;
    private static Token token;
    private static JsonNode description;

    private record Answer(int status, String head, String body) {}

    @BeforeAll
    static void start() throws IOException {
        try (Simulation run = new Simulation(directory, "workload.duration=10m", "limits.minTps=10")) {
            run.run(150, second -> second / 40 == 2 ? 0 : 100).command(new OperatorCommand.Note("A note"));
        }
        DataDir dataDir = new DataDir(directory.toString());
        Config config = Configs.of("server.connector.port=0");
        store = Store.open(dataDir.history());
        http = Site.serve(config, dataDir, new Controls(), new Activity(), figures -> {
            if (figures.path("clients").asInt() == 13) {
                throw new ArithmeticException("hunter2");
            }
            return config.withLoad(figures);
        });

        address = URI.create(DaemonAddress.read(dataDir).orElseThrow().url());
        token = Token.read(dataDir);
        description = Json.read(send(address, "GET /api/v1/openapi.json", null, "").body);
    }

    @AfterAll
    static void stop() {
        http.close();
    }

    /** By hand, since no client sends a malformed request. HTTP/1.0 keeps the answer in one piece. */
    private static Answer send(URI to, String request, String header, String body) throws IOException {
        try (Socket socket = new Socket(to.getHost(), to.getPort())) {
            socket.getOutputStream()
                    .write((request + " HTTP/1.0\r\nAuthorization: " + token.authorization() + "\r\nContent-Length: "
                                    + body.length() + "\r\n" + (header == null ? "" : header + "\r\n") + "\r\n" + body)
                            .getBytes(UTF_8));
            String[] parts = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Answer(Integer.parseInt(parts[0].substring(9, 12)), parts[0], parts[1]);
        }
    }

    /** Holds JSON to the schema of a response or a request body, and allows no field that the schema lacks. */
    private static List<?> violations(JsonNode described, String json) {
        JsonNode content = described.has("$ref")
                ? description.at(described.get("$ref").asText().substring(1))
                : described;
        ObjectNode schema =
                content.requiredAt("/content/application~1json/schema").deepCopy();
        JsonNode components = description.at("/components/schemas").deepCopy();
        components
                .valueStream()
                .filter(component -> component.has("properties"))
                .forEach(component -> ((ObjectNode) component).put("additionalProperties", false));
        schema.putObject("components").set("schemas", components);
        return VALIDATOR.getSchema(schema).validate(Json.read(json));
    }

    private static JsonNode operation(String method, String path) {
        return description.get("paths").required(path).required(method);
    }

    @Test
    void whatIsServedFitsItsSchema() throws IOException {
        List<String> checked = new ArrayList<>();
        for (Map.Entry<String, JsonNode> route : description.get("paths").properties()) {
            JsonNode responses = route.getValue().at("/get/responses");
            if (responses.at("/200/content").has("application/json")) {
                Answer answer = send(address, "GET " + route.getKey().replace("{id}", "latest"), null, "");
                assertThat(violations(responses.get(answer.status == 200 ? "200" : "default"), answer.body))
                        .as(route.getKey())
                        .isEmpty();
                checked.add(route.getKey().replace("/api/v1", "") + " " + answer.status);
            }
        }
        assertThat(checked)
                .contains(
                        "/health 200", "/runs 200", "/runs/{id} 200", "/runs/{id}/series 200", "/runs/{id}/events 200");
        Answer started = send(address, "POST /api/v1/runs", null, "");
        assertThat(violations(operation("post", "/api/v1/runs").at("/responses/" + started.status), started.body))
                .isEmpty();
    }

    @Test
    void theSchemasKnowLabelsAndWhatMayBeNull() throws IOException {
        JsonNode described = operation("get", "/api/v1/runs/{id}/alerts").at("/responses/200");
        String alerts = send(address, "GET /api/v1/runs/latest/alerts", null, "").body;
        assertThat(alerts).contains("\"throughput_stall\"", "\"root\":null");
        assertThat(violations(described, alerts)).isEmpty();
        assertThat(violations(described, alerts.replace("throughput_stall", "THROUGHPUT_STALL")))
                .isNotEmpty();
        assertThat(violations(described, alerts.replaceAll("\"firedAt\":\"[^\"]*\"", "\"firedAt\":null")))
                .isNotEmpty();
        assertThat(violations(described, alerts.replace(",\"root\":null", ""))).isNotEmpty();
    }

    @Test
    void parametersHaveTheirTypesAndLimits() {
        assertThat(operation("get", "/api/v1/runs/{id}/events")
                        .get("parameters")
                        .findValues("schema"))
                .contains(Json.read("""
                                {"type": "array", "items": {"$ref": "#/components/schemas/EventKind"}}"""), Json.read("""
                                {"type": "integer", "minimum": 1, "maximum": 20000, "default": 10000}"""));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /runs            | {"duration": "2h", "rate": null, "clients": 3} | true
            /runs            | {}                                             | true
            /runs            | {"clients": 10001}                             | false
            /runs            | {"rate": 0}                                    | false
            /runs            | {"url": "x"}                                   | false
            /runs/{id}/rate  | {"rate": null}                                 | true
            /runs/{id}/rate  | {}                                             | false
            /runs/{id}/notes | {"text": "Hello"}                              | true
            /runs/{id}/notes | {"text": 5}                                    | false
            """)
    void aBodyIsRefusedIfItBreaksItsSchema(String path, String body, boolean valid) throws IOException {
        assertThat(violations(operation("post", "/api/v1" + path).get("requestBody"), body)
                        .isEmpty())
                .isEqualTo(valid);
        assertThat(send(address, "POST /api/v1" + path.replace("{id}", "latest"), null, body).status != 400)
                .isEqualTo(valid);
    }

    @Test
    void theDescriptionHasEveryRouteAndParameterAndNoOther() {
        Environment environment = new Environment("test");
        PgsoakApplication.registerResources(environment, store, new Controls(), new Activity(), Configs.of()::withLoad);
        List<String> real = new ArrayList<>(List.of("get / []", "get /health []", "get /metrics []"));
        environment.jersey().getResourceConfig().getClasses().stream()
                .map(Resource::from)
                .filter(Objects::nonNull)
                .forEach(resource -> collect("/api/v1", resource, real));

        List<String> described = new ArrayList<>();
        for (Map.Entry<String, JsonNode> route : description.get("paths").properties()) {
            for (Map.Entry<String, JsonNode> method : route.getValue().properties()) {
                JsonNode operation = method.getValue();
                described.add(method.getKey() + " " + route.getKey() + " "
                        + operation
                                .path("parameters")
                                .valueStream()
                                .filter(parameter ->
                                        parameter.get("in").asText().equals("query"))
                                .map(parameter -> parameter.get("name").asText())
                                .sorted()
                                .toList());
                assertThat(operation.path("summary").asText())
                        .as(route.getKey())
                        .isNotEmpty();
                assertThat(operation.at("/responses/default/$ref").asText()).endsWith("/Error");
                assertThat(operation.at("/security/0").has("token"))
                        .isEqualTo(!method.getKey().equals("get"));
            }
        }
        assertThat(described).containsExactlyInAnyOrderElementsOf(real);
        assertThat(description.findValuesAsText("operationId")).doesNotHaveDuplicates();
        assertThat(description.findValuesAsText("$ref"))
                .noneMatch(ref -> description.at(ref.substring(1)).isMissingNode());
    }

    /** Generated clients have these as their classes. */
    @Test
    void theSchemasOfTheLastReleaseKeepTheirNames() throws Exception {
        assertThat(description.at("/components/schemas").propertyStream().map(Map.Entry::getKey))
                .containsAll(
                        Files.readAllLines(Path.of("src/test/resources/io/pgsoak/store/release-0.1.0/schemas.txt")));
    }

    @Test
    void theDocsListEveryRoute() throws Exception {
        String docs = Files.readString(Path.of("docs/reference/cli-and-api.md"));

        assertThat(description
                        .get("paths")
                        .propertyStream()
                        .map(route -> route.getKey().replaceAll("\\{\\w+}", "{id}")))
                .isNotEmpty()
                .allSatisfy(route -> assertThat(docs).contains("`" + route + "`"));
    }

    private static void collect(String prefix, Resource resource, List<String> routes) {
        for (ResourceMethod method : resource.getResourceMethods()) {
            routes.add(method.getHttpMethod().toLowerCase(Locale.ROOT) + " " + prefix + resource.getPath() + " "
                    + method.getInvocable().getParameters().stream()
                            .filter(parameter -> parameter.getSource() == Parameter.Source.QUERY)
                            .map(Parameter::getSourceName)
                            .sorted()
                            .toList());
        }
        resource.getChildResources().forEach(child -> collect(prefix + resource.getPath(), child, routes));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET /api/v1/runs?limit=0     |                        | 400 | limit cannot be '0'
            GET /api/v1/runs/none        | Accept: text/html,*/*  | 404 | There is no run 'none'
            GET /api/v1/nothing          | Accept: text/html      | 404 | no such route
            GET /admin/threads           |                        | 404 | no such route
            POST /admin/tasks/gc         |                        | 404 | no such route
            GET /api/v1/runs             | Host: other.example    | 403 | is foreign
            DELETE /api/v1/runs/latest   |                        | 405 | takes only
            PUT /metrics                 |                        | 400 | PUT
            GET /api/v1/runs             | Accept: image/png      | 406 | Accept
            GET /api/v1/runs             | Accept: ;;=            | 400 | Accept
            POST /api/v1/runs            | Content-Type: ;;=      | 400 | Content-Type
            POST /api/v1/runs            | Content-Encoding: gzip | 400 | gzip
            POST /api/v1/runs/latest/stop|                        | 409 | run
            GET /api/v1/runs/%zz         |                        | 400 | URL
            GET /api/v1/runs/a%2Fb       |                        | 400 | URI
            GET /api/v1/runs?limit=%zz   |                        | 400 | limit cannot be '%zz'
            GET /api/v1/runs?limit={a}^  |                        | 400 | limit cannot be
            GET /api/v1/runs             | no colon               | 400 | character
            GET /api/v1/runs             | Cookie: LONG           | 431 | larger than 8 kB
            GET /api/v1/runs?LONG        |                        | 414 | larger than 8 kB
            """)
    void everyErrorHasTheOneFormat(String request, String header, int status, String expected) throws IOException {
        String filler = "x".repeat(9000);
        Answer answer = send(
                address,
                request.replace("LONG", filler),
                header == null ? null : header.replace("LONG", filler),
                request.startsWith("POST") ? "{ }" + " ".repeat(20) : "");
        assertIsError(answer, status);
        assertThat(answer.body).containsIgnoringCase(expected);
    }

    @Test
    void aBugIsAnErrorLikeAnyOtherAndKeepsItsTextToItself() throws Exception {
        assertIsError(send(address, "POST /api/v1/runs", null, BUG), 500);

        Server outsideJersey = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        ErrorHandlers.install(outsideJersey);
        outsideJersey.setHandler(new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) {
                throw new ArithmeticException("hunter2");
            }
        });
        outsideJersey.start();
        try {
            assertIsError(send(outsideJersey.getURI(), "GET /", null, ""), 500);
        } finally {
            outsideJersey.stop();
        }
    }

    private static void assertIsError(Answer answer, int status) {
        assertThat(answer.head).as(answer.body).contains(" " + status + " ", "Content-Type: application/json");
        assertThat(violations(description.at("/components/responses/Error"), answer.body))
                .isEmpty();
        assertThat(Json.read(answer.body).get("code").asInt()).isEqualTo(status);
        assertThat(answer.body).doesNotContain("hunter2", "Exception");
    }
}
