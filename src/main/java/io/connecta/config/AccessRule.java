package io.connecta.config;

import java.util.Set;

/** What the listed subjects and groups may see and manage. */
public record AccessRule(
    Set<String> subjects,
    Set<String> groups,
    Choice tools,
    Choice readTools,
    Choice denyTools,
    Choice credentialAdministration,
    Choice personalConnection,
    @Default("false") boolean accessTokenManagement,
    @Default("false") boolean activityAccess)
    implements Share {

  public AccessRule {
    Mistake.require(
        !subjects.isEmpty() || !groups.isEmpty(),
        "",
        "must list subjects or groups; groups: [\"*\"] is everyone");
  }
}
