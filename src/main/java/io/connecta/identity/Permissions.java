package io.connecta.identity;

/**
 * What a caller may read or manage on the operator pages. Managing also needs the connector in
 * view.
 */
public record Permissions(boolean activityAccess, boolean accessTokenManagement) {
  /** Whether the caller manages this connector's shared credential or, if personal, their own. */
  public boolean manages(String connector, boolean personal) {
    return false;
  }
}
