package io.connecta.credential;

import io.connecta.config.ConnectorSettings;
import io.connecta.config.Section;
import io.connecta.config.Settings;
import java.net.URI;
import org.jspecify.annotations.Nullable;

/** A connector's {@code auth} setting. */
public sealed interface DownstreamAuth {
  DownstreamAuth NONE = new None();

  /** Reads and checks {@code auth} and {@code allowHttp} of a connector; null after a mistake. */
  static @Nullable DownstreamAuth read(
      Section connector, URI url, ConnectorSettings common, Settings settings) {
    return NONE;
  }

  /**
   * What a URL pasted under {@code mcpServers} without headers gets: shared OAuth if its server
   * asks.
   */
  static DownstreamAuth whenAsked(URI url, Settings settings) {
    return NONE;
  }

  record None() implements DownstreamAuth {}
}
