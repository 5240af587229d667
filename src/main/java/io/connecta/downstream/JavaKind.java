package io.connecta.downstream;

import static java.util.Objects.requireNonNull;

import io.connecta.config.Section;
import io.connecta.connector.Connector;
import io.connecta.connector.Context;
import io.connecta.connector.Failure;
import io.connecta.connector.Result;
import io.connecta.connector.Tool;
import io.connecta.credential.DownstreamAuth;
import io.connecta.lifecycle.Threads;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Connectors written in Java: {@code type: java} mounts the CDI bean named by {@code bean}, or else
 * by the connector's id, and {@code type: sample} is the one that comes with the starter.
 */
public final class JavaKind implements Kind {
  @Override
  public Set<String> types() {
    return Set.of("java", "sample");
  }

  @Override
  public @Nullable Blueprint read(Declaration declaration) {
    if (declaration.type().equals("sample")) {
      return new Blueprint(
          declaration
              .common()
              .orElse("Sample shop", "A made-up shop, for trying the gateway offline", null, null),
          DownstreamAuth.NONE,
          new Blueprint.Fixed(SampleConnector.TOOLS),
          false,
          plumbing -> new SampleConnector());
    }
    Section bean = declaration.section().get("bean");
    String name = bean.isPresent() ? bean.as(String.class) : declaration.id();
    return name == null
        ? null
        : new Blueprint(
            declaration.common(),
            DownstreamAuth.NONE,
            new Blueprint.Coded(),
            false,
            plumbing -> new Supervised(plumbing.beans().apply(name), plumbing.threads()));
  }

  /** Holds other people's code to the deadline, whether or not that code looks at it. */
  private record Supervised(Connector connector, Threads threads) implements Connector {
    @Override
    public List<Tool> tools(Context context) {
      return connector.tools(context);
    }

    @Override
    public Result call(Tool tool, ObjectNode args, Context context) {
      CompletableFuture<Result> call =
          CompletableFuture.supplyAsync(
              () -> requireNonNull(connector.call(tool, args.deepCopy(), context)), threads);
      try {
        return context.deadline().await(call);
      } catch (Failure failure) {
        throw context.deadline().hasEnded() ? failure.inDoubt() : failure;
      }
    }

    @Override
    public void close() {
      connector.close();
    }
  }
}
