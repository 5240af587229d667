package io.connecta.discovery;

import static org.assertj.core.api.Assertions.assertThat;

import io.connecta.testing.TestGateway;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SearchTest {
  @AutoClose
  private static final TestGateway GATEWAY =
      TestGateway.start(TestGateway.AUTH + "connectors: { sample: { type: sample } }");

  @Test
  void findsAToolWithItsShape() {
    JsonNode page =
        GATEWAY.agent().search("{'query':'get orders','includeSchemas':'compact'}").value();
    assertThat(page.at("/connectors/0/tools/0/address").asString()).isEqualTo("sample.get_order");
  }
}
