package io.connecta.artifact;

import io.connecta.config.Settings;
import io.connecta.config.Site;
import io.connecta.lifecycle.Service;
import jakarta.inject.Inject;
import java.net.URI;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The addresses of pages, on {@code artifactOrigin} if there is one. */
@Service
final class Links {
  private final Site site;
  private final @Nullable URI origin;

  @Inject
  Links(Site site, Settings settings) {
    this.site = site;
    this.origin = settings.artifactOrigin();
  }

  String page(Artifact artifact) {
    String url = site.url("/artifacts/" + artifact.id());
    return origin == null ? url : Site.originOf(origin) + URI.create(url).getRawPath();
  }

  /** An address that will always show these versions. */
  String snapshot(Artifact artifact, int view, Map<String, Version> documents) {
    StringJoiner pins = new StringJoiner("&d=", "?d=", "").setEmptyValue("");
    documents.forEach((name, version) -> pins.add(name + ":" + version.number()));
    return page(artifact) + "/v/" + view + pins;
  }
}
