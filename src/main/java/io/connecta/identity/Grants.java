package io.connecta.identity;

/** The tools that rules and a pool leave to a caller. Equal grants share one view. */
public record Grants() {
  /** Whether any tool of the connector may be granted. */
  public boolean sees(String connector) {
    return true;
  }

  /** Whether every tool of the connector is granted, present and future. */
  public boolean allowsAll(String connector) {
    return true;
  }

  /** Whether a write of the connector may be granted. */
  public boolean allowsWrites(String connector) {
    return true;
  }

  public boolean allows(String connector, String tool, boolean read) {
    return true;
  }
}
