package io.connecta.downstream.mcp;

import io.connecta.connector.Deadline;
import io.connecta.connector.Failure;
import io.connecta.connector.Tool;
import io.connecta.credential.Pass;
import io.connecta.json.Json;
import io.connecta.json.Mcp;
import io.connecta.lifecycle.Product;
import io.connecta.lifecycle.Threads;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A link, and the era that is spoken on it. */
final class Session {
  private static final ObjectNode META =
      Json.object()
          .put(Mcp.META_VERSION, Mcp.MODERN)
          .set(Mcp.META_CLIENT, clientInfo())
          .set(Mcp.META_CAPABILITIES, Json.object());

  private static final long CANCEL_MILLIS = 2000;

  /** What legacy servers answer, inside an HTTP 200, to a request that no handshake came before. */
  private static final Set<Integer> NO_HANDSHAKE =
      Set.of(Mcp.INVALID_REQUEST, Mcp.METHOD_NOT_FOUND, -32002);

  private final Link link;
  private final Threads threads;
  private final AtomicLong ids = new AtomicLong();
  private volatile boolean modern;
  private volatile boolean eraInDoubt;
  private volatile boolean declaresTools;
  private volatile Pass latest;

  Session(Link link, Pass pass, Threads threads) {
    this.link = link;
    this.latest = pass;
    this.threads = threads;
  }

  static ObjectNode clientInfo() {
    return Json.object().put("name", Product.NAME).put("version", Product.VERSION);
  }

  /** Asks a server whether it is modern. The session speaks that era until it is initialized. */
  ObjectNode discover(Pass pass, Deadline deadline) {
    modern = true;
    return introduce(Handshake.DISCOVER, Json.object(), pass, deadline);
  }

  void initialize(String version, Pass pass, Deadline deadline) {
    modern = false;
    introduce(
        Message.INITIALIZE,
        Json.object()
            .put("protocolVersion", version)
            .set("capabilities", Json.object())
            .set("clientInfo", clientInfo()),
        pass,
        deadline);
    try {
      link.tell(Message.notification("notifications/initialized", Json.object()), pass, deadline);
    } catch (Refusal refusal) {
      // Hand-written servers refuse every method that they do not know, and work all the same.
      if (refusal.isOfCredential()) {
        throw refusal;
      }
    }
  }

  ObjectNode list(@Nullable JsonNode cursor, Pass pass, Deadline deadline) {
    ObjectNode params = cursor == null ? Json.object() : Json.object().set("cursor", cursor);
    return request(Message.LIST, params, new LinkedHashMap<>(), true, pass, deadline);
  }

  ObjectNode call(Tool tool, ObjectNode args, Pass pass, Deadline deadline) {
    Map<String, String> headers = new LinkedHashMap<>();
    if (mirrorsArguments()) {
      headers.put(Mcp.NAME_HEADER, Mcp.encodeHeader(tool.name()));
      ParamHeaders.mirror(tool.inputSchema(), args, headers);
    }
    return request(
        Message.CALL,
        Json.object().put("name", tool.name()).set("arguments", args),
        headers,
        tool.isRead(),
        pass,
        deadline);
  }

  boolean mirrorsArguments() {
    return modern && link.isStreamable();
  }

  boolean declaresTools() {
    return declaresTools;
  }

  boolean isOpen() {
    return link.isOpen() && !eraInDoubt;
  }

  void close() {
    link.close(latest);
  }

  private ObjectNode introduce(String method, ObjectNode params, Pass pass, Deadline deadline) {
    ObjectNode result = request(method, params, new LinkedHashMap<>(), true, pass, deadline);
    declaresTools = result.path("capabilities").hasNonNull("tools");
    return result;
  }

  private ObjectNode request(
      String method,
      ObjectNode params,
      Map<String, String> headers,
      boolean repeatable,
      Pass pass,
      Deadline deadline) {
    latest = pass;
    if (modern) {
      params.putObject("_meta").setAll(META);
      headers.put(Mcp.VERSION_HEADER, Mcp.MODERN);
      headers.put(Mcp.METHOD_HEADER, method);
    }
    Message request = new Message(ids.incrementAndGet(), method, params, headers, repeatable);
    JsonNode response;
    try {
      response = link.ask(request, pass, deadline);
    } catch (Refusal refusal) {
      if (refusal.reason() == Refusal.Reason.OTHER
          && refusal.error().path("code").asInt(0) != Mcp.INVALID_PARAMS) {
        doubtEra(method);
      }
      throw refusal;
    } catch (Failure failure) {
      // A modern HTTP server takes the closed connection as the cancellation.
      if (method.equals(Message.CALL)
          && failure.isInDoubt()
          && deadline.hasEnded()
          && !mirrorsArguments()) {
        threads.execute(() -> cancel(request.id(), pass));
      }
      throw failure;
    }
    if (response.hasNonNull("error")) {
      if (NO_HANDSHAKE.contains(response.at("/error/code").asInt(0))) {
        doubtEra(method);
      }
      throw Refusal.of(response.get("error"), pass);
    }
    if (response.get("result") instanceof ObjectNode result) {
      return result;
    }
    throw Refusal.unreadable();
  }

  /**
   * A legacy server may have taken a modern one's place. Nothing is sent again, but the next
   * request probes.
   */
  private void doubtEra(String method) {
    if (mirrorsArguments() && !method.equals(Handshake.DISCOVER)) {
      eraInDoubt = true;
    }
  }

  private void cancel(long id, Pass pass) {
    try {
      link.tell(
          Message.notification("notifications/cancelled", Json.object().put("requestId", id)),
          pass,
          threads.deadline(CANCEL_MILLIS));
    } catch (Failure | Refusal e) {
      // It was a courtesy.
    }
  }
}
