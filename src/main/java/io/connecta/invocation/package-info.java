/** The one path of a call, and the shaping and paging of its result. */
@NullMarked
package io.connecta.invocation;

import org.jspecify.annotations.NullMarked;
