package io.connecta.invocation;

import io.connecta.activity.Event;
import io.connecta.catalog.CatalogTool;
import io.connecta.connector.ErrorCode;
import io.connecta.connector.Failure;
import io.connecta.connector.Result;
import io.connecta.json.Json;
import io.connecta.lifecycle.Service;
import jakarta.inject.Inject;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/** Serves {@code call_tool} and {@code call_destructive_tool}. */
@Service
public final class DirectCalls {
  private final Invoker invoker;

  @Inject
  DirectCalls(Invoker invoker) {
    this.invoker = invoker;
  }

  /** The MCP result. Only an approved call may be a write. */
  public ObjectNode call(Invocation call, boolean approved, Shape shape) {
    return invoker.invoke(
        call,
        new Route<>() {
          @Override
          public Event.Source source() {
            return approved ? Event.Source.CALL_DESTRUCTIVE_TOOL : Event.Source.CALL_TOOL;
          }

          @Override
          public void permit(CatalogTool tool) {
            if (!approved && !tool.isRead()) {
              throw new Failure(
                  ErrorCode.DESTRUCTIVE_TOOL_REQUIRES_APPROVAL,
                  tool.address()
                      + " is not marked read-only, so it needs approval. Nothing was sent.");
            }
          }

          @Override
          public ObjectNode deliver(Outcome outcome) {
            if (shape.valueMode()) {
              return Blocks.objectResult(
                  Json.object().put("ok", true).set("data", outcome.value()));
            }
            return outcome.result() instanceof Result.Content content
                ? content.json()
                : Blocks.textResult(Json.text(outcome.value()));
          }
        });
  }

  /** How the caller wants the result. No fields means all of it. */
  public record Shape(boolean valueMode, List<String> fields, boolean diagnostics) {}
}
