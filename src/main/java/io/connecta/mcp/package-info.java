/** The agent's door: the MCP endpoint and its eight tools. */
@NullMarked
package io.connecta.mcp;

import org.jspecify.annotations.NullMarked;
