package io.connecta.config;

import org.jspecify.annotations.Nullable;

/** A connector's usage guide, served byte for byte. */
public record Guide(String content, @Nullable String summary, boolean required) {
  public static final int MAX_SUMMARY_CHARS = 120;

  public Guide {
    Mistake.require(
        summary == null || summary.codePointCount(0, summary.length()) <= MAX_SUMMARY_CHARS,
        "summary",
        "must be at most " + MAX_SUMMARY_CHARS + " characters");
  }

  /** A text or a map. Guides show code, so {@code ${...}} in one is not a variable. */
  static @Nullable Guide read(Section section) {
    if (section.isText()) {
      return new Guide(section.literal(), null, false);
    }
    Section content = section.get("content");
    Section summary = section.get("summary");
    Section required = section.get("required");
    String text = content.attempt(content::literal);
    return text == null
        ? null
        : new Guide(
            text,
            summary.isPresent() ? summary.attempt(summary::literal) : null,
            required.isPresent() && Boolean.TRUE.equals(required.as(Boolean.class)));
  }
}
