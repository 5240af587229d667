package io.connecta.discovery;

import io.connecta.catalog.Derived;
import io.connecta.catalog.Mount;
import io.connecta.config.Guide;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.Heading;
import org.commonmark.node.Node;
import org.commonmark.node.Paragraph;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.text.TextContentRenderer;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Points agents to a connector's guide. */
public final class Guides {
  static final String PREFIX = "connector:";

  private static final Parser MARKDOWN =
      Parser.builder().extensions(List.of(TablesExtension.create())).build();
  private static final Pattern FRONT_MATTER =
      Pattern.compile("\\A\\s*---[ \\t]*\\R.*?\\R---[ \\t]*(\\R|\\z)", Pattern.DOTALL);
  private static final Pattern WHOLE_SENTENCES =
      Pattern.compile("^.{40,}([.!?](?= \\p{Lu})|[。！？])");

  private static final Derived<Mount, String> SUMMARY = new Derived<>(Guides::summarize);

  private Guides() {}

  /** A line on what a connector's guide holds; empty if it has no guide. */
  public static String summary(Mount mount) {
    return SUMMARY.of(mount);
  }

  /** The first paragraph of a Markdown text, or else its first heading; empty with neither. */
  static String opening(String markdown) {
    Node document = MARKDOWN.parse(FRONT_MATTER.matcher(markdown).replaceFirst(""));
    String paragraph = first(document, Paragraph.class);
    String line =
        Prose.line(
            paragraph.isEmpty() ? first(document, Heading.class) : paragraph,
            Guide.MAX_SUMMARY_CHARS);
    Matcher sentences = WHOLE_SENTENCES.matcher(line);
    return line.endsWith("…") && sentences.find() ? sentences.group() : line;
  }

  /** Adds the guide's name and summary, if there is a guide. */
  static void mention(Mount mount, ObjectNode json) {
    if (mount.settings().usageGuide() != null) {
      json.put("guide", PREFIX + mount.id());
    }
    if (!summary(mount).isEmpty()) {
      json.put("guideSummary", summary(mount));
    }
  }

  /** Adds the reasons to read the guide before a call, if there are any. */
  static void require(Mount mount, boolean write, boolean schemaTruncated, ObjectNode json) {
    Guide guide = mount.settings().usageGuide();
    if (guide == null || !(guide.required() || write || schemaTruncated)) {
      return;
    }
    ArrayNode reasons = json.put("guideRequired", true).putArray("guideRequiredReasons");
    if (guide.required()) {
      reasons.add("connector_required");
    }
    if (write) {
      reasons.add("approval_required");
    }
    if (schemaTruncated) {
      reasons.add("schema_truncated");
    }
  }

  private static String summarize(Mount mount) {
    Guide guide = mount.settings().usageGuide();
    if (guide == null) {
      return "";
    }
    return Stream.of(guide.summary(), opening(guide.content()), mount.settings().description())
        .filter(text -> text != null && !text.isBlank())
        .map(text -> Prose.line(text, Guide.MAX_SUMMARY_CHARS))
        .findFirst()
        .orElse("");
  }

  /** The source of the first block of a kind, which keeps its code spans as they were written. */
  private static String first(Node parent, Class<? extends Node> kind) {
    for (Node node = parent.getFirstChild(); node != null; node = node.getNext()) {
      String text =
          kind.isInstance(node)
              ? TextContentRenderer.builder().build().render(node)
              : first(node, kind);
      if (!text.isBlank()) {
        return text;
      }
    }
    return "";
  }
}
