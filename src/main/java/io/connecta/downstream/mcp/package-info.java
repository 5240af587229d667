/** MCP servers as connectors, over Streamable HTTP, HTTP+SSE and stdio. */
@NullMarked
package io.connecta.downstream.mcp;

import org.jspecify.annotations.NullMarked;
