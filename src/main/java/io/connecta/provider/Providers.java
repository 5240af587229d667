package io.connecta.provider;

import io.connecta.downstream.Kind;
import io.connecta.downstream.http.ApiKind;
import io.connecta.provider.cloudflare.Cloudflare;
import io.connecta.provider.notion.Notion;
import io.connecta.provider.stripe.Stripe;
import io.connecta.provider.vercel.Vercel;
import java.util.List;

/**
 * The kinds of connector that come with the gateway, besides MCP. Each loads its data only when
 * configured.
 */
public final class Providers {
  private Providers() {}

  public static List<Kind> kinds() {
    return List.of(
        new ApiKind(),
        new Cloudflare(),
        new Notion(),
        new Vercel(),
        new HostedProvider("linear"),
        new HostedProvider("mixpanel"),
        new HostedProvider("revenuecat"),
        new Stripe());
  }
}
