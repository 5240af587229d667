package io.connecta.console;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;

/** Serves every route but {@code /mcp}. */
@ApplicationPath("/")
public class ConsoleApplication extends Application {}
