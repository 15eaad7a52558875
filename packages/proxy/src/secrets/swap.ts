import { ruleFor } from "../hosts/match.ts";
import { isLoopback, type Target } from "../hosts/target.ts";
import type { Credential } from "../options.ts";
import { type RawHeaders, rewrite } from "../serve/headers.ts";

// A server may store or publish any other header, as it does with User-Agent.
const AUTHENTICATING = new Set([
  "authorization",
  "api-key",
  "apikey",
  "x-api-key",
  "x-api-token",
  "x-auth-token",
  "x-goog-api-key",
  "x-jfrog-art-api",
  "x-nuget-apikey",
  "private-token",
  "deploy-token",
  "job-token",
]);

/** The credentials that may go to a target. Without TLS, only a loopback address is safe from onlookers. */
export function boundTo(credentials: readonly Credential[], target: Target, isSecure: boolean): Credential[] {
  const host = !isSecure && target.host === "localhost" ? "127.0.0.1" : target.host;
  if (credentials.length === 0 || !(isSecure || isLoopback(host))) return [];
  return credentials.filter(({ hosts }) => ruleFor(hosts, { ...target, host }));
}

function swapIn(text: string, placeholder: string, value: string): string {
  if (text.includes(placeholder)) return text.split(placeholder).join(value);
  const [, scheme, encoded] = /^(basic +)(\S+)$/i.exec(text) ?? [];
  const parts = encoded ? Buffer.from(encoded, "base64").toString("latin1").split(placeholder) : [];
  return parts.length > 1 ? scheme + Buffer.from(parts.join(value), "latin1").toString("base64") : text;
}

/** The headers with `value` wherever one that authenticates holds the credential's placeholder. */
export const swap = (headers: RawHeaders, credential: Credential, value: string): string[] =>
  rewrite(headers, (name, text) =>
    AUTHENTICATING.has(name) || credential.headers?.some((other) => other.toLowerCase() === name)
      ? swapIn(text, credential.placeholder, value)
      : text,
  );

export const asksFor = (headers: RawHeaders, credential: Credential): boolean =>
  swap(headers, credential, "").some((text, at) => text !== headers[at]);
