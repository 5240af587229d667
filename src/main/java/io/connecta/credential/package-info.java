/** How the gateway proves itself to downstreams: the vault, and downstream OAuth. */
@NullMarked
package io.connecta.credential;

import org.jspecify.annotations.NullMarked;
