package io.connecta.provider;

import io.connecta.downstream.Kind;
import java.util.List;

/** The kinds of connector that come with the gateway, besides MCP. */
public final class Providers {
  private Providers() {}

  public static List<Kind> kinds() {
    return List.of();
  }
}
