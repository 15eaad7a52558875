import type { Address, Config, ForwardRule, Vm } from "../config/types.ts";

export const showAddress = ({ host, port }: Address): string => `${host.includes(":") ? `[${host}]` : host}:${port}`;

/** A rule in the same words in every language, since they also name it. The arrow follows a connection. */
export function showRule(rule: ForwardRule): string {
  const inVm = `vm ${showAddress(rule.vmAddr)}`;
  if (rule.type === "socks5") return `${inVm} -> socks5`;
  const onHost = `host ${showAddress(rule.hostAddr)}`;
  return rule.type === "local" ? `${onHost} -> ${inVm}` : `${inVm} -> ${onHost}`;
}

export const keyOf = (vm: string, rule: string): string => `${vm} ${rule}`;

/** A config's rules by their keys. One that is written twice counts once. */
export const rulesOf = ({ vms }: Config): Map<string, { vm: Vm; rule: ForwardRule }> =>
  new Map(
    vms.flatMap((vm) => vm.portForwarding.map((rule) => [keyOf(vm.name, showRule(rule)), { vm, rule }] as const)),
  );
