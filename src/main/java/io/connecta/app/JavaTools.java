package io.connecta.app;

import static java.util.stream.Collectors.joining;

import io.connecta.catalog.Catalogs;
import io.connecta.config.BadConfiguration;
import io.connecta.invocation.Validator;
import io.connecta.lifecycle.Lifecycle;
import io.connecta.lifecycle.Service;
import jakarta.enterprise.event.Observes;
import java.util.stream.Stream;

/** Stops start-up for a tool from code that could not be offered safely. */
@Service
final class JavaTools {
  void check(@Observes Lifecycle.Starting event, Catalogs catalogs) {
    String flaws =
        catalogs.coded().stream()
            .flatMap(catalog -> catalog.tools().stream())
            .flatMap(
                tool ->
                    Stream.ofNullable(Validator.flawOf(tool.definition()))
                        .map(flaw -> "The tool " + tool.address() + " " + flaw))
            .collect(joining("\n"));
    if (!flaws.isEmpty()) {
      throw new BadConfiguration(flaws);
    }
  }
}
