/** What agents read before they call: search, schema renderings, observed output and guides. */
@NullMarked
package io.connecta.discovery;

import org.jspecify.annotations.NullMarked;
