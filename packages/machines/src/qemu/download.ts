import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { createReadStream, createWriteStream, readdirSync, readFileSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { Failure, t } from "@paddock/cli";
import { unless } from "@paddock/sys";
import type { Watcher } from "../driver.ts";
import { failureOf, runProgram } from "../programs.ts";
import { traceEnd, traceStart } from "../trace.ts";

const [HTTP_ERROR, NO_RANGES] = [22, 33];
/** curl's words for a connection that broke or stalled. */
const BROKEN = [18, 28, 56, 92];
const MOST_TRIES = 5;

/** Without a login, a query or a checksum. */
export const shownUrl = ({ origin, pathname }: URL): string => origin + pathname;

/** The URL goes by standard input, since it may hold a login. */
function curl(url: URL, ...options: string[]): { argv: string[]; env: Record<string, string>; input: string } {
  const redirects = url.protocol === "https:" ? "=https" : "=http,https";
  const patience = ["--connect-timeout", "30", "--speed-limit", "100", "--speed-time", "60"];
  const proxy = process.env.http_proxy ?? process.env.HTTP_PROXY;
  return {
    argv: ["curl", "-q", "-fsSLg", "--proto-redir", redirects, ...patience, ...options, "--config", "-"],
    env: proxy ? { http_proxy: proxy } : {},
    input: `url = ${JSON.stringify(url.href.replace(/#.*/, ""))}\n`,
  };
}

/** From the URL's fragment, or from the list that Ubuntu and Debian keep beside their images. */
async function publishedSum(url: URL): Promise<string | undefined> {
  if (url.hash) {
    const [, given] = /^#(?:sha256=(?=\w{64}$)|sha512=(?=\w{128}$))([0-9a-f]+)$/.exec(url.hash.toLowerCase()) ?? [];
    if (given) return given;
    throw new Failure(shownUrl(url), t`what follows # is no checksum`, t`write #sha256= and 64 hexadecimal digits`);
  }
  const file = basename(url.pathname);
  for (const list of ["SHA256SUMS", "SHA512SUMS"]) {
    const request = curl(new URL(list, url), "--max-filesize", "10000000");
    const result = await runProgram(request, { input: request.input, mayFail: true });
    if (result.status === HTTP_ERROR && /\b40[0134]\b/.test(result.stderr)) continue;
    if (result.status !== 0) throw failureOf(shownUrl(url), result);
    for (const [, sum, name = ""] of result.stdout.matchAll(
      /^\uFEFF?([0-9a-f]{128}|[0-9a-f]{64})\s+\*?(?:\.\/)?(.*?)\s*$/gim,
    )) {
      if ([name, encodeURIComponent(name)].includes(file)) return sum?.toLowerCase();
    }
  }
  return undefined;
}

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

async function hasSum(path: string, sum: string): Promise<boolean> {
  const hash = createHash(sum.length === 64 ? "sha256" : "sha512");
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(chunk);
  return hash.digest("hex") === sum;
}

/** This process does the writing, so a curl that outlives it cannot add to the file. */
async function fetchRest(url: URL, part: string, watcher: Watcher): Promise<{ status: number; stderr: string }> {
  const [start, headers] = [sizeOf(part), `${part}.headers`];
  const request = curl(url, "--continue-at", `${start}`, "--dump-header", headers);
  const started = traceStart(request);
  const child = spawn("curl", request.argv.slice(1), { env: { ...process.env, ...request.env } });
  child.stdin.on("error", () => {}).end(request.input);
  let [done, total, stderr] = [start, 0, ""];
  child.stderr.on("data", (chunk) => (stderr += chunk));
  child.stdout.on("data", (chunk: Buffer) => {
    if (done === start) {
      const text = unless(["ENOENT"], () => readFileSync(headers, "latin1")) ?? "";
      total = start + Number([...text.matchAll(/^content-length: *(\d+)/gim)].at(-1)?.[1] ?? 0);
    }
    done += chunk.length;
    watcher.progress(done, Math.max(total, done));
  });
  const ended = new Promise<number>((resolve, reject) =>
    child.on("error", reject).on("close", (code) => resolve(code ?? 1)),
  );
  const [status] = await Promise.all([
    ended,
    pipeline(child.stdout, createWriteStream(part, { flags: "a", mode: 0o600 })),
  ]);
  traceEnd(request, started, status, [stderr]);
  rmSync(headers, { force: true });
  return { status, stderr };
}

/** Downloads to `path`, going on from an earlier attempt. The caller holds a lock on that path. */
export async function download(url: URL, path: string, needsSum: boolean, watcher: Watcher): Promise<void> {
  const sum = await publishedSum(url);
  if (!sum && needsSum)
    throw new Failure(
      shownUrl(url),
      t`the server lists no checksum for this image`,
      t`check the release's name, and the mirror`,
    );
  if (!sum) watcher.remark(t`no checksum is published beside ${shownUrl(url)}, so the download cannot be checked`);
  // Only a checksum shows that the start of a file and its end are of the same image.
  const part = `${path}.${sum?.slice(0, 16) ?? "unchecked"}.part`;
  for (const other of readdirSync(dirname(path)).map((name) => join(dirname(path), name))) {
    if (other.startsWith(`${path}.`) && (other !== part || !sum)) rmSync(other);
  }
  for (let tries = 1; ; tries++) {
    const start = sizeOf(part);
    const { status, stderr } = await fetchRest(url, part, watcher);
    // To one who asks for what follows the end, a server answers 416.
    const isAllThere = status === 0 || (status === HTTP_ERROR && /\b416\b/.test(stderr));
    if (isAllThere && (!sum || (await hasSum(part, sum)))) return renameSync(part, path);
    if (isAllThere || status === NO_RANGES || !sum) rmSync(part);
    if (isAllThere && start === 0) {
      throw new Failure(
        shownUrl(url),
        t`the download does not match its checksum`,
        t`try again later, or use another mirror`,
      );
    }
    if (tries >= MOST_TRIES || !(isAllThere || [NO_RANGES, ...BROKEN].includes(status))) {
      const nextStep = sizeOf(part) > 0 ? t`run the command again to go on from here` : undefined;
      if (!nextStep) rmSync(part, { force: true });
      throw new Failure(shownUrl(url), stderr.trim(), nextStep);
    }
  }
}
