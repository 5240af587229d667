package io.connecta.config;

import java.util.Set;

/** Written as {@code all}, or as a list of connector ids and addresses. Left out, it is nothing. */
public record Choice(boolean all, Set<String> entries) {
  static Choice read(Section section) {
    if (section.isText() && section.text().equals("all")) {
      return new Choice(true, Set.of());
    }
    Mistake.require(section.isList() || !section.isPresent(), "", "must be all, or a list");
    return new Choice(false, Set.copyOf(section.items().stream().map(Section::text).toList()));
  }

  public boolean isEmpty() {
    return !all && entries.isEmpty();
  }

  public boolean includes(String entry) {
    return all || entries.contains(entry);
  }
}
