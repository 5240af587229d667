package io.connecta.discovery;

import io.connecta.json.Options;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How schemas are shown. */
enum Format {
  COMPACT,
  JSON,
  TYPESCRIPT;

  static @Nullable Format read(Options in, String option) {
    String chosen = in.choice(option, "compact", "json", "typescript");
    return chosen == null ? null : valueOf(chosen.toUpperCase(Locale.ROOT));
  }
}
