import { existsSync, mkdirSync } from "node:fs";
import { relative } from "node:path";
import { findRepository, hashOf, ignoreRulesOf, readIndex, repositoryConfig, tracks } from "@paddock/gitdir";
import { type BytePath, childPath, Folder, parentPath, pathKey, type Stat, toBytePath } from "@paddock/sys";
import { isRegenerated, readState, writeState } from "@paddock/tree";

const ENV_FILE = /(^|\/)(\.env(\.[^/]+|rc)?|[^/]+\.env|\.dev\.vars)$/i;
const OTHER_SECRET =
  /(\.(pem|key|p12|pfx|jks|keystore|kdbx|tfvars|tfstate(\.backup)?|secrets?)|(^|\/)(\.(npmrc|netrc|pypirc|pgpass|git-credentials|vault-token)|id_(rsa|dsa|ecdsa|ed25519)|\.?(credentials|secrets?)(\.[^/]+|\/.+)?|(service[-_]?account|client_secret)[^/]*\.json|auth\.json|local\.settings\.json))$/i;
/** Spares the two above nearly every path of a large tree. */
const HINT = /env|vars|pem|key|p12|pfx|jks|kdbx|tfstate|secret|rc$|pass|credentials|token|id_|json$/i;
const NO_SECRET = /\.(example|sample|template|dist|defaults|pyc|o)$|(^|\/)(node_modules|site-packages|\.git)\//i;

/** Whether a file is named like one that holds keys. */
export const isNamedLikeSecret = (path: BytePath): boolean =>
  HINT.test(path) &&
  (ENV_FILE.test(path) || (OTHER_SECRET.test(path) && !parentPath(path).split("/").some(isRegenerated))) &&
  !NO_SECRET.test(path);

function trackedTest(root: Folder): (path: BytePath) => boolean {
  const repository = findRepository(root.path);
  if (!repository) return () => false;
  const index = Folder.with(repository.gitDir, (gitDir) => readIndex(gitDir, hashOf(repositoryConfig(repository))));
  const top = toBytePath(relative(repository.workTree, root.path));
  return (path) => !!index && tracks(index, childPath(top, path), false);
}

export type Remembered = [path: BytePath, inode: number][];
const FORMAT = 1;
const listOf = (folder: string) => `${pathKey(folder)}.json`;

/**
 * Those of some files that git ignores and does not track. A run can edit .gitignore and the index, so a file
 * that an earlier run could not read stays secret.
 */
export function secretsAmong(root: Folder, named: ReadonlyMap<BytePath, Stat>, state: string): Remembered {
  if (named.size === 0) return [];
  const read = (lists: Folder) => readState<{ rows: Remembered }>(lists, listOf(root.path), FORMAT);
  const earlier = (existsSync(`${state}/secrets`) && Folder.with(`${state}/secrets`, read)?.rows) || [];
  const isIgnored = ignoreRulesOf(root);
  let isTracked: ((path: BytePath) => boolean) | undefined;
  const isSecret = (path: BytePath, inode: number) => {
    if (earlier.some((was) => was[0] === path || was[1] === inode)) return true;
    if (!isIgnored(path, false)) return false;
    isTracked ??= trackedTest(root);
    return !isTracked(path);
  };
  return [...named].flatMap(([path, { inode }]): Remembered => (isSecret(path, inode) ? [[path, inode]] : []));
}

export function rememberSecrets(folder: string, rows: Remembered, state: string): void {
  mkdirSync(`${state}/secrets`, { recursive: true, mode: 0o700 });
  Folder.with(`${state}/secrets`, (lists) => writeState(lists, listOf(folder), FORMAT, { folder, rows }));
}
