package io.connecta.discovery;

import io.connecta.catalog.View;
import org.jspecify.annotations.Nullable;

/** The built-in skills and the connectors' guides. */
public final class Skills {
  private Skills() {}

  /** The text that {@code skills} answers. */
  public static String read(View view, @Nullable String name) {
    return "";
  }
}
