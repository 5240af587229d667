package io.connecta.provider;

import io.connecta.connector.Connector;
import io.connecta.connector.Context;
import io.connecta.connector.Result;
import io.connecta.connector.Tool;
import io.connecta.downstream.CredentialTest;
import io.connecta.downstream.Drifting;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** An MCP connector whose tools get a provider's verdicts as they are listed. */
final class VettedConnector implements Connector, Drifting, CredentialTest {
  private final Connector server;
  private final Verdicts verdicts;
  private final Clock clock;
  private volatile @Nullable ObjectNode drift;

  VettedConnector(Connector server, Verdicts verdicts, Clock clock) {
    this.server = server;
    this.verdicts = verdicts;
    this.clock = clock;
  }

  @Override
  public List<Tool> tools(Context context) {
    List<Tool> served = server.tools(context);
    drift = verdicts.drift(served, clock.instant());
    return served.stream().map(verdicts::apply).toList();
  }

  @Override
  public Result call(Tool tool, ObjectNode args, Context context) {
    return server.call(tool, args, context);
  }

  @Override
  public @Nullable ObjectNode drift() {
    return drift;
  }

  @Override
  public void testCredential(Context context) {
    ((CredentialTest) server).testCredential(context);
  }

  @Override
  public void close() {
    server.close();
  }
}
