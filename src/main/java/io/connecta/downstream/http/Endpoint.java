package io.connecta.downstream.http;

import tools.jackson.databind.node.ObjectNode;

/** Turns a tool's validated arguments into its request, or refuses them before anything is sent. */
public interface Endpoint {
  Call request(ObjectNode args);
}
