package io.connecta.discovery;

import static java.util.Objects.requireNonNullElse;

import io.connecta.catalog.Address;
import io.connecta.catalog.CatalogTool;
import io.connecta.catalog.Mount;
import io.connecta.catalog.Scope;
import io.connecta.catalog.View;
import io.connecta.connector.Deadline;
import io.connecta.connector.Failure;
import io.connecta.json.Json;
import io.connecta.json.Options;
import io.connecta.json.Text;
import io.connecta.lifecycle.Service;
import jakarta.inject.Inject;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Finds tools. Both methods check their own options and throw typed failures. The tools in an
 * answer are JSON that is already written, so an answer is for sending on, not for walking.
 */
@Service
public final class Search {
  private final Rows rows;

  @Inject
  Search(Rows rows) {
    this.rows = rows;
  }

  /** The answer of {@code search_tools}. */
  public ObjectNode grouped(Scope scope, ObjectNode options, Deadline deadline) {
    return search(scope, SearchOptions.read(new Options(options), Style.Use.GROUPED), deadline);
  }

  /** The answer of {@code connecta.search}. */
  public ObjectNode flat(Scope scope, ObjectNode options, Deadline deadline) {
    return search(scope, SearchOptions.read(new Options(options), Style.Use.FLAT), deadline);
  }

  /**
   * The {@code nextAction} that looks for the tool that an address was meant to name.
   *
   * @param direct whether it is for a direct call, as opposed to a program
   */
  public static ObjectNode action(View view, String text, boolean direct, String purpose) {
    Address address = requireNonNullElse(Address.parse(text), new Address("", text));
    String name = address.tool().isEmpty() ? address.connector() : address.tool();
    String words =
        Text.cut(name, Failure.MAX_QUOTED_BYTES).replaceAll("[^\\p{L}\\p{M}\\p{N}]+", " ");
    ObjectNode action =
        direct
            ? Json.object().put("tool", "search_tools")
            : Json.object().put("function", "connecta.search");
    ObjectNode arguments = action.putObject("arguments").put("query", words.strip());
    if (view.mount(address.connector()) != null) {
      arguments.put("connector", address.connector());
    }
    arguments.put("includeSchemas", "compact");
    return action.put("purpose", purpose);
  }

  private ObjectNode search(Scope scope, SearchOptions options, Deadline deadline) {
    Reach reach = Reach.of(scope, options.connector(), deadline);
    Matches matches =
        options.query().isBlank()
            ? Matches.browse(reach.shelves(), options)
            : Ranking.rank(reach.shelves(), options);

    ObjectNode answer = Json.object();
    Style style = options.style();
    if (style.use() == Style.Use.GROUPED) {
      ArrayNode connectors = answer.putArray("connectors");
      Map<Mount, ArrayNode> groups = new HashMap<>();
      for (CatalogTool tool : matches.page()) {
        groups
            .computeIfAbsent(tool.mount(), mount -> group(mount, connectors.addObject()))
            .add(rows.of(tool, scope, style));
      }
    } else {
      ArrayNode tools = answer.putArray("tools");
      matches.page().forEach(tool -> tools.add(rows.of(tool, scope, style)));
    }

    int next = options.offset() + matches.page().size();
    answer
        .put("total", matches.total())
        .put("offset", options.offset())
        .put("limit", options.limit())
        .put("hasMore", next < matches.total());
    if (next < matches.total()) {
      answer.put("nextOffset", next);
    }
    if (matches.partial()) {
      answer.put("matchMode", "partial");
    }
    QueryAnalysis analysis = new QueryAnalysis(scope.view(), options, reach, matches);
    if (analysis.isCalledFor()) {
      answer.set("queryAnalysis", analysis.toJson());
    }
    Rows.written(answer, style);
    return answer;
  }

  private static ArrayNode group(Mount mount, ObjectNode group) {
    group.put("id", mount.id());
    if (mount.settings().title() != null) {
      group.put("title", mount.settings().title());
    }
    Guides.mention(mount, group);
    return group.putArray("tools");
  }
}
