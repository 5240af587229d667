package io.connecta.downstream.http;

import static java.util.Objects.requireNonNullElse;

import io.connecta.config.Mistake;
import io.connecta.config.Section;
import io.connecta.credential.DownstreamAuth;
import io.connecta.downstream.Blueprint;
import io.connecta.downstream.Declaration;
import io.connecta.downstream.FixedHeaders;
import io.connecta.downstream.Kind;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@code api} connectors: hand-picked tools over a plain HTTP API. */
public final class ApiKind implements Kind {
  @Override
  public Set<String> types() {
    return Set.of("api");
  }

  @Override
  public @Nullable Blueprint read(Declaration declaration) {
    Section section = declaration.section();
    URI baseUrl = section.get("baseUrl").as(URI.class);
    // With a mistake in the URL, the other keys are still read, so that theirs show in the same
    // run.
    URI url = requireNonNullElse(baseUrl, URI.create("https://localhost"));
    DownstreamAuth auth =
        DownstreamAuth.read(section, url, declaration.common(), declaration.settings());
    FixedHeaders headers = FixedHeaders.read(declaration, url);
    Section tools = section.get("tools");
    Mistake.require(
        tools.isMap() && !tools.entries().isEmpty(), "tools", "must be a map from names to tools");
    List<Operation> operations = new ArrayList<>();
    tools
        .entries()
        .forEach(
            (name, entry) -> {
              ApiTool tool = entry.as(ApiTool.class);
              Operation operation =
                  tool == null ? null : entry.attempt(() -> tool.toOperation(name));
              if (operation != null) {
                operations.add(operation);
              }
            });
    if (baseUrl == null || auth == null || headers == null) {
      return null;
    }
    Api api = Api.at(baseUrl, headers::addTo, Dialect.PLAIN);
    return new Blueprint(
        declaration.common(),
        auth,
        ApiConnector.listing(operations),
        false,
        plumbing -> new ApiConnector(api, operations, plumbing));
  }
}
