package io.connecta.config;

import java.util.Set;

/** What the listed subjects and groups may see and manage. */
public record AccessRule(Set<String> subjects, Set<String> groups) {}
