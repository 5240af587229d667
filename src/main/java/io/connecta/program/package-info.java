/** Programs: the guest API, the write gate, the journal, replay and resume. */
@NullMarked
package io.connecta.program;

import org.jspecify.annotations.NullMarked;
