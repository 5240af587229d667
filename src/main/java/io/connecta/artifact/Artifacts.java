package io.connecta.artifact;

import io.connecta.config.ArtifactSettings;
import io.connecta.config.ConnectorSettings;
import io.connecta.credential.DownstreamAuth;
import io.connecta.downstream.Blueprint;
import java.util.List;

/** The {@code artifacts} connector. */
public final class Artifacts {
  public static final String ID = "artifacts";

  private Artifacts() {}

  public static Blueprint blueprint(ArtifactSettings settings) {
    return new Blueprint(
        ConnectorSettings.NONE,
        DownstreamAuth.NONE,
        new Blueprint.Fixed(List.of()),
        true,
        plumbing -> plumbing.beans().apply(ID));
  }
}
