package io.connecta.artifact;

import static org.assertj.core.api.Assertions.assertThat;

import io.connecta.testing.ServedGateway;
import io.connecta.testing.TestGateway;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArtifactRoutesIT {
  private static final List<String> PATHS =
      List.of(
          "/artifacts",
          "/artifacts/",
          "/artifacts/a",
          "/artifacts/a/v/1",
          "/artifacts/_frame",
          "/artifacts/_api/list",
          "/artifacts/_api/view/a");

  @Test
  void switchedOffEveryRouteIsTheOrdinaryNotFound() throws IOException {
    try (ServedGateway gateway = ServedGateway.start(TestGateway.AUTH)) {
      String ordinary = gateway.send("GET", "/nowhere", null).body();

      for (String path : PATHS) {
        for (String method : List.of("GET", "POST")) {
          var response = gateway.send(method, path, null);
          assertThat(response.statusCode()).as("%s %s", method, path).isEqualTo(404);
          assertThat(response.body()).isEqualTo(ordinary);
        }
      }
    }
  }
}
