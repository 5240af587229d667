package io.connecta.cli;

import io.connecta.app.Deployment;
import io.connecta.catalog.Plan;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "check", description = "Validate a configuration without starting.")
final class Check implements Runnable {
  @Spec CommandSpec spec = CommandSpec.create();

  @Option(names = "--config", paramLabel = "FILE", description = "Default: ${DEFAULT-VALUE}")
  Path config = Starter.defaultConfig();

  @Override
  public void run() {
    Deployment deployment = Deployment.load(config, System::getenv);
    deployment
        .warnings()
        .forEach(warning -> spec.commandLine().getErr().println("Warning: " + warning));
    List<String> ids = deployment.plan().entries().stream().map(Plan.Entry::id).toList();
    spec.commandLine()
        .getOut()
        .println(
            "The configuration is valid. Connectors: "
                + (ids.isEmpty() ? "none" : String.join(", ", ids)));
  }
}
