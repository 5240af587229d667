package io.connecta.program;

import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * What running or resuming a program answers.
 *
 * @param body the structured content; it has an {@code error} member if the run failed
 * @param emitted the content blocks that follow the body's text
 */
public record Answer(ObjectNode body, List<ObjectNode> emitted) {}
