package io.connecta.invocation;

import static io.connecta.testing.Agent.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.connecta.connector.ErrorCode;
import io.connecta.connector.Failure;
import io.connecta.connector.Tool;
import io.connecta.json.Json;
import io.connecta.testing.Agent;
import io.connecta.testing.FakeConnector;
import io.connecta.testing.TestGateway;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class InvokerTest {
  private static final CompletableFuture<JsonNode> NEVER = new CompletableFuture<>();
  private static final FakeConnector TOOLS =
      new FakeConnector()
          .read("echo", args -> args)
          .read("misjudged", args -> args)
          .read("slow_read", args -> NEVER.join())
          .read("buggy_read", InvokerTest::crash)
          .write("harmless", args -> args)
          .write("slow_write", args -> NEVER.join())
          .write("buggy_write", InvokerTest::crash)
          .write(
              "refusing",
              args -> {
                throw new Failure(ErrorCode.AUTH_REQUIRED, "No key.");
              });

  @AutoClose
  private static final TestGateway GATEWAY =
      TestGateway.with(
              TestGateway.AUTH
                  + "connectors: { s: { type: java, classification: { misjudged: write, harmless: read } } }")
          .connector("s", TOOLS)
          .start();

  private final Agent agent = GATEWAY.agent();

  private static JsonNode crash(ObjectNode args) {
    throw new IllegalStateException("Failed on " + args);
  }

  @AfterAll
  static void release() {
    NEVER.complete(Json.object());
  }

  @Test
  void classificationBeatsAnnotationsBothWays() {
    JsonNode error =
        agent.call("s.misjudged", "{'a':'s3cret'}").error("destructive_tool_requires_approval");

    assertThat(error.at("/nextAction/arguments")).isEqualTo(json("{'address':'s.misjudged'}"));
    assertThat(TOOLS.calls("misjudged")).isEmpty();
    assertThat(agent.call("s.harmless", "{}").failed()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "'{}',false",
    "'{\"readOnlyHint\":\"true\"}',false",
    "'{\"readOnlyHint\":true,\"destructiveHint\":true}',false",
    "'{\"readOnlyHint\":true,\"destructiveHint\":\"true\"}',false",
    "'{\"readOnlyHint\":true}',true"
  })
  void onlyAnUncontradictedHintMakesARead(String annotations, boolean read) {
    assertThat(
            Tool.fromJson(Json.parse("{\"name\":\"t\",\"annotations\":" + annotations + "}"))
                .isRead())
        .isEqualTo(read);
  }

  @Test
  void argsMayBeAStringThatHoldsAnObject() {
    assertThat(
            agent
                .tool("call_tool", Json.object().put("address", "s.echo").put("args", "{\"a\":1}"))
                .value())
        .isEqualTo(json("{'a':1}"));
    agent
        .tool("call_tool", Json.object().put("address", "s.echo").put("args", "[1]"))
        .error("invalid_args");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{}",
        "[]",
        "{'address':5}",
        "{'address':'s.echo','timeoutMs':0}",
        "{'address':'s.echo','timeoutMs':1.5}",
        "{'address':'s.echo','resultMode':'raw'}",
        "{'address':'s.echo','fields':'a'}"
      })
  void inputThatBreaksOurOwnSchemaIsInvalid(String input) {
    agent.tool("call_tool", input).error("invalid_args");
  }

  @Test
  void anUnknownAddressLeadsToASearch() {
    assertThat(
            agent.call("s.get-issue_list", "{}").error("unknown_tool").at("/nextAction/arguments"))
        .isEqualTo(json("{'query':'get issue list','connector':'s','includeSchemas':'compact'}"));
    assertThat(agent.call("absent.find", "{}").error("unknown_address").at("/nextAction/arguments"))
        .isEqualTo(json("{'query':'find','includeSchemas':'compact'}"));
    assertThat(
            agent.call("東".repeat(5_000), "{}").error("unknown_address").get("message").asString())
        .contains("東".repeat(170) + "…")
        .doesNotContain("東".repeat(171));
  }

  @Test
  void aDeadlineTimesOutAReadAndLeavesAWriteUnknown() {
    assertThat(
            agent
                .tool("call_tool", "{'address':'s.slow_read','timeoutMs':50}")
                .error("timeout")
                .get("retryable")
                .asBoolean())
        .isTrue();
    assertThat(
            agent
                .tool("call_destructive_tool", "{'address':'s.slow_write','timeoutMs':1500}")
                .error("write_outcome_unknown")
                .get("address")
                .asString())
        .isEqualTo("s.slow_write");
  }

  @Test
  void aConnectorsBugIsTypedAndQuotesNothing() {
    assertThat(
            agent.call("s.buggy_read", "{'a':'s3cret'}").error("connector_call_failed").toString())
        .doesNotContain("s3cret");
    assertThat(
            agent
                .write("s.buggy_write", "{'a':'s3cret'}")
                .error("write_outcome_unknown")
                .toString())
        .doesNotContain("s3cret");
  }

  @Test
  void aMissingCredentialLeadsToAuthorization() {
    JsonNode error = agent.write("s.refusing", "{}").error("auth_required");

    assertThat(error.propertyNames()).contains("connector", "operation", "recovery", "retry");
    assertThat(error.at("/nextAction/tool").asString()).isEqualTo("authorize_connector");
    assertThat(error.at("/nextAction/operatorHandoff").asString()).isNotBlank();
  }
}
