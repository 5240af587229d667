package io.connecta.downstream;

import io.connecta.config.ConnectorSettings;
import io.connecta.config.Section;
import io.connecta.config.Settings;

/** One connector's entry in the configuration, as its kind receives it. */
public record Declaration(
    String id, String type, Section section, ConnectorSettings common, Settings settings) {}
