/** Finding tools: search, schema renderings, observed output shapes, skills and guides. */
@NullMarked
package io.connecta.discovery;

import org.jspecify.annotations.NullMarked;
