/** Stripe's hosted MCP server. */
@NullMarked
package io.connecta.provider.stripe;

import org.jspecify.annotations.NullMarked;
