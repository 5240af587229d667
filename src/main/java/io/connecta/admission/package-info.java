/** Permits and budgets, for requests, programs and downstream calls. */
@NullMarked
package io.connecta.admission;

import org.jspecify.annotations.NullMarked;
