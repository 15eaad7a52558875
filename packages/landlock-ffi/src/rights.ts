// A right's place in its list is its bit, and its number is the first ABI that has it.

const FILE_RIGHTS = {
  execute: 1,
  writeFile: 1,
  readFile: 1,
  readDir: 1,
  removeDir: 1,
  removeFile: 1,
  makeChar: 1,
  makeDir: 1,
  makeReg: 1,
  makeSock: 1,
  makeFifo: 1,
  makeBlock: 1,
  makeSym: 1,
  refer: 2,
  truncate: 3,
  ioctlDev: 5,
  resolveUnix: 9,
};
const PORT_RIGHTS = { bindTcp: 4, connectTcp: 4, bindUdp: 10, connectSendUdp: 10 };
const SCOPES = { abstractUnixSocket: 6, signal: 6 };

export type FileRight = keyof typeof FILE_RIGHTS;
export type PortRight = keyof typeof PORT_RIGHTS;
export type Scope = keyof typeof SCOPES;

export interface Rights {
  files: FileRight[];
  ports: PortRight[];
  scopes: Scope[];
}
export type Kind = keyof Rights;

const TABLES: Record<Kind, Record<string, number>> = { files: FILE_RIGHTS, ports: PORT_RIGHTS, scopes: SCOPES };

/** In the order of the fields of `struct landlock_ruleset_attr`. */
export const KINDS: Kind[] = ["files", "ports", "scopes"];

/** The rights that mean something for a path that is not a folder. */
export const NON_FOLDER_RIGHTS: FileRight[] = [
  "execute",
  "writeFile",
  "readFile",
  "truncate",
  "ioctlDev",
  "resolveUnix",
];

const upTo = <Name extends string>(table: Record<Name, number>, abi: number): Name[] =>
  (Object.keys(table) as Name[]).filter((name) => table[name] <= abi);

/** The named rights that a kernel with this ABI can restrict. */
export const rightsOf = (abi: number): Rights => ({
  files: upTo(FILE_RIGHTS, abi),
  ports: upTo(PORT_RIGHTS, abi),
  scopes: upTo(SCOPES, abi),
});

export function maskOf(kind: Kind, names: readonly string[]): bigint {
  const known = Object.keys(TABLES[kind]);
  let mask = 0n;
  for (const name of names) {
    if (!known.includes(name)) throw new TypeError(`${name} is not one of Landlock's rights for ${kind}`);
    mask |= 1n << BigInt(known.indexOf(name));
  }
  return mask;
}
