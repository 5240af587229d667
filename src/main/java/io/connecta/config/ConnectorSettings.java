package io.connecta.config;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What every connector may set, whatever its type. */
public record ConnectorSettings(
    @Nullable String title,
    @Nullable String description,
    @Nullable Guide usageGuide,
    @Nullable Integer maxResultBytes,
    Map<String, Verdict> classification,
    @Nullable CallAdmission callAdmission,
    @Nullable AuthScope authScope) {

  public static final ConnectorSettings NONE =
      new ConnectorSettings(null, null, null, null, Map.of(), null, null);

  public ConnectorSettings {
    usageGuide = usageGuide == null || usageGuide.content().isBlank() ? null : usageGuide;
  }

  public boolean isPersonal() {
    return authScope == AuthScope.PERSONAL;
  }

  /** These settings, with a ready-made connector's own wherever they say nothing. */
  public ConnectorSettings orElse(
      String title, String description, @Nullable Guide guide, @Nullable CallAdmission admission) {
    return new ConnectorSettings(
        requireNonNullElse(this.title, title),
        requireNonNullElse(this.description, description),
        usageGuide != null ? usageGuide : guide,
        maxResultBytes,
        classification,
        callAdmission != null ? callAdmission : admission,
        authScope);
  }

  public enum Verdict {
    READ,
    WRITE
  }

  public enum AuthScope {
    SHARED,
    PERSONAL
  }
}
