package io.connecta.catalog;

import io.connecta.config.ConnectorSettings;
import io.connecta.connector.Tool;

/** A tool of a mounted connector, with the configured classification applied. */
public final class CatalogTool extends Derived.Source {
  private final Mount mount;
  private final Tool definition;
  private final String address;
  private final boolean read;

  CatalogTool(Mount mount, Tool listed) {
    ConnectorSettings.Verdict verdict = mount.settings().classification().get(listed.name());
    this.mount = mount;
    this.definition =
        verdict == null ? listed : listed.classified(verdict == ConnectorSettings.Verdict.READ);
    this.address = mount.id() + "." + listed.name();
    this.read = definition.isRead();
  }

  public Mount mount() {
    return mount;
  }

  public Tool definition() {
    return definition;
  }

  public String name() {
    return definition.name();
  }

  public String address() {
    return address;
  }

  public boolean isRead() {
    return read;
  }
}
