package io.connecta.discovery;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.connecta.catalog.Mount;
import io.connecta.catalog.View;
import io.connecta.config.Guide;
import io.connecta.connector.ErrorCode;
import io.connecta.connector.Failure;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The built-in skills and the connectors' guides. */
public final class Skills {
  private static final List<String> BUILT_IN = List.of("usage", "investigate");

  private static final LoadingCache<String, Skill> SKILLS =
      Caffeine.newBuilder().build(name -> Skill.of(Resources.text("skills/" + name + ".md")));

  private Skills() {}

  /** The text that {@code skills} answers: a skill's Markdown, or without a name, the list. */
  public static String read(View view, @Nullable String name) {
    if (name == null || name.isBlank()) {
      return list(view);
    }
    if (BUILT_IN.contains(name)) {
      return SKILLS.get(name).text();
    }
    Mount mount =
        name.startsWith(Guides.PREFIX) ? view.mount(name.substring(Guides.PREFIX.length())) : null;
    Guide guide = mount == null ? null : mount.settings().usageGuide();
    if (guide == null) {
      throw new Failure(
          ErrorCode.NOT_FOUND,
          "There is no skill \""
              + Failure.quote(name)
              + "\". Call skills without a name to list them.");
    }
    return guide.content();
  }

  private static String list(View view) {
    StringJoiner list = new StringJoiner("\n").add("Call skills with one of these names:");
    BUILT_IN.forEach(name -> list.add(entry(name, SKILLS.get(name).summary())));
    for (Mount mount : view.mounts()) {
      if (mount.settings().usageGuide() != null) {
        list.add(entry(Guides.PREFIX + mount.id(), Guides.summary(mount)));
      }
    }
    return list.toString();
  }

  private static String entry(String name, String summary) {
    return "- `" + name + "`" + (summary.isEmpty() ? "" : ": " + summary);
  }

  private record Skill(String text, String summary) {
    static Skill of(String text) {
      return new Skill(text, Guides.opening(text));
    }
  }
}
