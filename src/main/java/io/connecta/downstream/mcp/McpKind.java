package io.connecta.downstream.mcp;

import io.connecta.downstream.Blueprint;
import io.connecta.downstream.Declaration;
import io.connecta.downstream.Kind;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@code mcp} and {@code stdio} connectors. */
public final class McpKind implements Kind {
  @Override
  public Set<String> types() {
    return Set.of("mcp", "stdio");
  }

  @Override
  public @Nullable Blueprint read(Declaration declaration) {
    return null;
  }

  /** Reads an entry of {@code mcpServers}; null if it is disabled or mistaken. */
  public @Nullable Blueprint readPasted(Declaration declaration) {
    return null;
  }
}
