/** Who is calling, and what they may see. */
@NullMarked
package io.connecta.identity;

import org.jspecify.annotations.NullMarked;
