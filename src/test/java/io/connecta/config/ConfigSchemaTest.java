package io.connecta.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.connecta.json.Json;
import io.connecta.json.Text;
import io.connecta.lifecycle.Product;
import io.connecta.testing.Agent;
import io.connecta.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import tools.jackson.databind.node.ObjectNode;

class ConfigSchemaTest {
  private static final Path PUBLISHED = Path.of("docs/connecta.schema.json");
  private static final Pattern EXAMPLE = Pattern.compile("(?ms)^```yaml\\n(.*?)^```");

  @Test
  void thePublishedSchemaFollowsTheRecords() throws Exception {
    String generated = ConfigSchema.generate().toPrettyString() + "\n";
    Path fresh = Files.writeString(Path.of("target/connecta.schema.json"), generated);

    assertThat(Json.parse(Files.readString(PUBLISHED)))
        .as("copy %s over %s", fresh, PUBLISHED)
        .isEqualTo(Json.parse(generated));
  }

  @Test
  void theSchemaNoticesAMisspeltKey() throws IOException {
    assertThat(
            schema()
                .validate(Agent.json("{'auth':{'anonymous':true},'calls':{'maxResultByte':1}}")))
        .hasSize(1);
  }

  /** An example shows some top-level keys; what else it needs to stand alone is added here. */
  @ParameterizedTest
  @MethodSource("examples")
  void everyConfigurationInTheDocsLoadsAndFitsTheSchema(String yaml) throws IOException {
    ObjectNode given =
        Json.MAPPER.valueToTree(new Load(LoadSettings.builder().build()).loadFromString(yaml));
    ObjectNode whole =
        (ObjectNode)
            Agent.json(
                "{'publicUrl':'https://gateway.example','auth':{'operators':[{'subject':'a','password':'${KEY}'}],'accessTokens':{}},'credentials':{'encryptionKey':'${KEY}'}}");
    whole.setAll(given);
    if (given.at("/auth/oidc").isObject() || given.at("/auth/container").isObject()) {
      whole.withArrayProperty("access").addObject().put("tools", "all").putArray("groups").add("*");
    }
    // Each is a key of 32 bytes; made of hex digits, its base64 also fits in a URL.
    Map<String, String> variables = new HashMap<>();
    Pattern.compile("\\$\\{(\\w+)}")
        .matcher(whole.toString())
        .results()
        .forEach(
            name ->
                variables.put(
                    name.group(1),
                    Base64.getEncoder().encodeToString(Text.randomId().getBytes(UTF_8))));

    assertThat(schema().validate(whole)).isEmpty();
    assertThat(problems(whole, variables)).isEmpty();
  }

  /** A fragment may name connectors and files that its page has left out. */
  private static List<String> problems(ObjectNode configuration, Map<String, String> variables) {
    try {
      TestGateway.load(configuration.toPrettyString(), variables);
      return List.of();
    } catch (BadConfiguration mistakes) {
      return mistakes
          .getMessage()
          .lines()
          .filter(
              line -> !line.matches(".*(not configured|a configured connector|network\\.caFile).*"))
          .toList();
    }
  }

  static Stream<String> examples() throws IOException {
    List<String> examples =
        new ArrayList<>(
            List.of(
                Product.resource(Product.class, "/io/connecta/cli/starter.yaml")
                    .replaceAll("@(\\w+)@", "\\${$1}")));
    try (Stream<Path> pages = Files.list(Path.of("docs"))) {
      for (Path page :
          Stream.concat(
                  Stream.of(Path.of("README.md")),
                  pages.filter(file -> file.toString().endsWith(".md")).sorted())
              .toList()) {
        EXAMPLE
            .matcher(Files.readString(page))
            .results()
            .forEach(
                example -> examples.add(example.group(1).replaceAll("<[a-z ]+>", "filled-in")));
      }
    }
    // Other YAML, such as a provider's manifest, has none of our top-level keys.
    Collection<String> keys =
        Json.parse(Files.readString(PUBLISHED)).get("properties").propertyNames();
    return examples.stream()
        .filter(yaml -> yaml.lines().anyMatch(line -> keys.contains(line.split(":", 2)[0])));
  }

  private static Schema schema() throws IOException {
    return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
        .getSchema(Json.parse(Files.readString(PUBLISHED)));
  }
}
