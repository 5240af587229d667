/** The public API that a Java connector implements. It needs only Jackson's tree model. */
@NullMarked
package io.connecta.connector;

import org.jspecify.annotations.NullMarked;
