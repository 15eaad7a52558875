import { randomBytes } from "node:crypto";
import { mkdtempSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { Failure, formatSize, t } from "@paddock/cli";
import { hasDesktop } from "../approval/dialog.ts";
import { findChromium, isolatingFlags } from "../browser/chromium.ts";
import { keepForRun } from "../browser/lifetime.ts";
import type { Handler } from "../channel/serve.ts";
import { openerOf, openOnHost } from "../open/host-browser.ts";
import type { Desk } from "../options.ts";
import { exitOf, logPath, startProgram } from "../programs.ts";
import { rateLimit } from "../rate.ts";
import { portOf, type Session } from "../session.ts";
import { framePage, innerPage, type Page } from "./pages.ts";

/** One more closes the oldest. */
const MOST_WINDOWS = 3;
const MOST_A_MINUTE = 10;
const LOADING_MS = 60_000;

/**
 * What shows a page. The user's own browser honours the page's policy, but lets it send a few packets by WebRTC and
 * DNS, so it will do only where the network is open anyway.
 */
export function viewerOf(desk: Desk, isNarrowed: boolean): { chromium: string[] } | { opener: string[] } {
  const chromium = hasDesktop() && findChromium(desk, desk.settings?.view?.program);
  if (chromium) return { chromium };
  const opener = !isNarrowed && openerOf(desk);
  if (opener) return { opener };
  throw new Failure("", t`to show a page, the host needs a desktop and Chromium`);
}

export async function viewBridge(session: Session): Promise<{ view: Handler }> {
  const { options } = session;
  const viewer = viewerOf(options, options.network.isNarrowed);
  const spend = rateLimit(MOST_A_MINUTE);
  const pages = new Map<string, Page & { onServed?(): void }>();
  const closers: (() => void)[] = [];

  // It is also the window's proxy, and so the end of every other request.
  const http = createServer((request, response) => {
    const page = pages.get(
      request.url?.startsWith("/") ? `http://${request.headers.host}${request.url}` : (request.url ?? ""),
    );
    if (!page) return void response.writeHead(404).end();
    response.writeHead(200, {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": page.policy,
      "cross-origin-opener-policy": "same-origin",
      "referrer-policy": "no-referrer",
      "x-dns-prefetch-control": "off",
      "cache-control": "no-store",
    });
    response.end(page.body, page.onServed);
  });
  const server = await session.listen({ host: "127.0.0.1", port: 0 }, (socket) => http.emit("connection", socket));
  const origin = `http://127.0.0.1:${portOf(server)}`;

  /** Resolves if the window ends. */
  function openWindow(
    chromium: readonly string[],
    url: string,
    onClose: (close: () => void) => void,
  ): Promise<unknown> {
    const profile = mkdtempSync(join(session.folder, "view-"));
    const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
    // Without --test-type, a bar above the page complains of the other flags.
    const flags = [...isolatingFlags(profile, origin), ...asRoot, "--test-type", `--app=${url}`];
    const window = startProgram(options, [...chromium, ...flags], { isTied: true });
    onClose(keepForRun(session, window, profile));
    return exitOf(window);
  }

  return {
    async view(call) {
      const title = t`Show a page from the sandbox (${formatSize(call.body.length)})?`;
      const question = { title, text: call.subject, scope: { key: "view", what: t`all pages` } };
      if (options.settings?.view?.ask ?? true) await session.insist(question, call);
      spend();
      const [outer = "", inner = ""] = [0, 1].map(() => `${origin}/${randomBytes(16).toString("hex")}`);
      let closeWindow = () => {};
      closers.push(() => {
        for (const url of [outer, inner]) pages.delete(url);
        closeWindow();
      });
      if (closers.length > MOST_WINDOWS) closers.shift()?.();
      const isShown = await new Promise<boolean>((resolve, reject) => {
        pages.set(outer, framePage(options.who, inner));
        pages.set(inner, { ...innerPage(call.body), onServed: () => resolve(true) });
        setTimeout(resolve, LOADING_MS, false).unref();
        if ("opener" in viewer) openOnHost(options, viewer.opener, outer).catch(reject);
        else openWindow(viewer.chromium, outer, (close) => (closeWindow = close)).then(() => resolve(false));
      });
      if (!isShown) throw new Failure("", t`the page was not shown: ${logPath()} on the host may say why`);
      return undefined;
    },
  };
}
