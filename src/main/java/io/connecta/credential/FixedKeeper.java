package io.connecta.credential;

import io.connecta.connector.Context;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Headers from the configuration, or none. */
record FixedKeeper(Pass pass, String advice) implements Keeper {
  @Override
  public Pass authorize(Context context) {
    return pass;
  }

  @Override
  public boolean renew(Pass refused, @Nullable String challenge, Context context) {
    return false;
  }

  @Override
  public String revision(String owner) {
    return "";
  }

  @Override
  public ObjectNode handOff(boolean manages, boolean force, Context context) {
    return Keeper.unavailable(advice);
  }
}
