package io.connecta.artifact;

import static java.util.Objects.requireNonNullElse;

import io.connecta.connector.Caller;
import io.connecta.connector.ErrorCode;
import io.connecta.connector.Failure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Changes to one artifact, which the store saves together or not at all. */
final class Draft {
  private final Artifact base;
  private final long now;
  private final Map<String, Version> parts;
  private final List<Addition> additions = new ArrayList<>();
  private String title;
  private boolean archived;
  private @Nullable Refresh refresh;
  private @Nullable Run run;
  private Caller.@Nullable Actor author;

  Draft(Artifact base, long now) {
    this.base = base;
    this.now = now;
    this.parts = new LinkedHashMap<>(base.parts());
    this.title = base.title();
    this.archived = base.archived();
    this.refresh = base.refresh();
  }

  /** The artifact before these changes. */
  Artifact base() {
    return base;
  }

  long now() {
    return now;
  }

  /** Adds the next version of a part, if {@code baseVersion} is still its latest. */
  void append(String part, int baseVersion, Version.Body body, Version.Origin origin) {
    base.expect(part, baseVersion);
    base.expectActive();
    boolean removal = body.value().isNull();
    if (removal && !base.has(part)) {
      throw new Failure(ErrorCode.INVALID_ARGS, "A document that is absent cannot be removed.");
    }
    Version version =
        new Version(base.version(part) + 1, now, origin, removal, body.bytes(), body.pageBytes());
    parts.put(part, version);
    additions.add(new Addition(part, version, body.value()));
    author = origin.by();
  }

  void retitle(String title) {
    this.title = title;
  }

  void archive(boolean archived, int baseRevision, Caller.Actor by) {
    if (baseRevision != base.revision()) {
      throw base.conflict("The base revision is not the latest. Read the artifact again.");
    }
    if (archived == base.archived()) {
      throw new Failure(
          ErrorCode.INVALID_ARGS,
          "The artifact is " + (archived ? "already" : "not") + " archived.");
    }
    this.archived = archived;
    author = by;
  }

  /** Claims and outcomes are bookkeeping: they make no revision. */
  void track(Refresh refresh) {
    this.refresh = refresh;
  }

  void log(Run run) {
    this.run = run;
  }

  List<Addition> additions() {
    return additions;
  }

  @Nullable Run run() {
    return run;
  }

  /** The artifact after these changes. */
  Artifact result() {
    return new Artifact(
        base.id(),
        title,
        base.kind(),
        archived,
        base.revision() + (author == null ? 0 : 1),
        requireNonNullElse(author, base.updatedBy()),
        author == null ? base.updatedAt() : now,
        parts,
        refresh);
  }

  record Addition(String part, Version version, JsonNode body) {}
}
