/** Ready-made connectors, a folder each. */
@NullMarked
package io.connecta.provider;

import org.jspecify.annotations.NullMarked;
