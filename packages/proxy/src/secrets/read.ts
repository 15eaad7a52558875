import { Failure, t } from "@paddock/cli";
import type { Credential, Variables } from "../options.ts";
import { randomHex } from "../random.ts";
import { parseBinding, type SecretDefinition, secretHosts } from "./binding.ts";
import { knownSecret } from "./known.ts";
import { keyringCommand, outputOf } from "./source.ts";

export interface Secrets {
  /** For the sandbox: a placeholder for each bound secret, and the value of each that is bound to no host. */
  variables: Record<string, string>;
  /** For the proxy. */
  credentials: Credential[];
}

/** A stand-in that begins as the values of that name do, and shares nothing else with the real one. */
export const placeholderFor = (name: string): string => `${knownSecret(name)?.prefix ?? ""}placeholder${randomHex(32)}`;

async function readValue(name: string, definition: SecretDefinition, env: Variables): Promise<string> {
  const command = definition.keyring ? keyringCommand(definition.keyring) : definition.command;
  if (!command) {
    const variable = definition.env ?? name;
    const value = env[variable];
    if (value?.trim()) return value;
    throw new Failure(name, t`the variable ${variable} is not set`, t`set it, or give the secret another source`);
  }
  const value = (await outputOf(name, command, env)).replace(/^\uFEFF|\r?\n$/g, "");
  if (!value.trim()) throw new Failure(name, t`${command[0] ?? ""} printed nothing`);
  if (value.includes("\0")) throw new Failure(name, t`the value holds a NUL byte, which no variable can`);
  return value;
}

/** Reads the named secrets. One without a definition comes from the variable of its name. */
export async function readSecrets(
  names: readonly string[],
  definitions: Readonly<Record<string, SecretDefinition>> = {},
  env: Variables = process.env,
): Promise<Secrets> {
  const secrets: Secrets = { variables: {}, credentials: [] };
  async function add(name: string): Promise<void> {
    // A value typed in place of a name must not come back in the error.
    if (!/^[A-Za-z_]\w*$/.test(name)) throw new Failure("", t`a secret goes by the name of a variable, with no value`);
    const definition = (Object.hasOwn(definitions, name) && definitions[name]) || {};
    const hosts = parseBinding(secretHosts(name, definition));
    const text = await readValue(name, definition, env);
    if (hosts.length === 0) {
      secrets.variables[name] = text;
      return;
    }
    const value = text.trim();
    if (!/^[ -~]+$/.test(value))
      throw new Failure(name, t`a value for a header must be one line of ASCII`, t`have its source give the key alone`);
    const placeholder = placeholderFor(name);
    secrets.variables[name] = placeholder;
    secrets.credentials.push({ name, value, placeholder, hosts, headers: definition.headers ?? [] });
  }
  await Promise.all(Array.from(new Set(names), add));
  return secrets;
}
