package io.connecta.credential;

import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.id.ClientID;
import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who the gateway is to an authorization server.
 *
 * @param method its {@code token_endpoint_auth_method}
 */
record OAuthClient(String id, @Nullable String secret, String method) {
  static final String PUBLIC = "none";
  static final String BASIC = "client_secret_basic";
  static final String POST = "client_secret_post";

  /** Basic is the default, which every server should take (RFC 8414, 2). */
  static String secretMethod(List<String> supported) {
    return supported.contains(POST) && !supported.contains(BASIC) ? POST : BASIC;
  }

  TokenRequest.Builder request(String tokenUrl, AuthorizationGrant grant) {
    URI url = URI.create(tokenUrl);
    ClientID client = new ClientID(id);
    if (secret == null || method.equals(PUBLIC)) {
      return new TokenRequest.Builder(url, client, grant);
    }
    Secret proof = new Secret(secret);
    return new TokenRequest.Builder(
        url,
        method.equals(POST)
            ? new ClientSecretPost(client, proof)
            : new ClientSecretBasic(client, proof),
        grant);
  }

  @Override
  public String toString() {
    return "(client)";
  }
}
