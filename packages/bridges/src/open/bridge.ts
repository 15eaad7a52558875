import { Failure, t } from "@paddock/cli";
import { parseHosts, parseTarget, ruleFor } from "@paddock/proxy";
import type { Question } from "../approval/question.ts";
import type { Handler } from "../channel/serve.ts";
import { rateLimit } from "../rate.ts";
import type { Session } from "../session.ts";
import { type Callback, callbackOf, isLoopback, webAddress } from "./address.ts";
import { awaitCallback } from "./callback.ts";
import { openerOf, openOnHost } from "./host-browser.ts";

const MOST_A_MINUTE = 10;

function questionFor(url: URL, callback: Callback | undefined, isNarrowed: boolean): Question {
  const sentences = [
    t`Open a page of ${url.host} in your browser?`,
    isLoopback(url) && t`That is a server on your own machine.`,
    isNarrowed && t`Your browser is not held to the run's list of hosts.`,
    callback && t`A login's answer to port ${callback.port} goes to the sandbox.`,
  ];
  const scope = { key: `open ${url.origin} ${callback?.port}`, what: t`this site` };
  return { title: sentences.filter(Boolean).join(" "), text: url.href, scope };
}

export function openBridge(session: Session): { open: Handler } {
  const { options } = session;
  const { isNarrowed, published = [] } = options.network;
  // Any site can redirect, so under a narrowed network even a listed one could carry data anywhere.
  const listed = parseHosts(isNarrowed ? [] : (options.settings?.open?.domains ?? []));
  const spend = rateLimit(MOST_A_MINUTE);
  const logins = new Map<number, () => unknown>();

  return {
    async open(call) {
      const url = webAddress(call.subject);
      const opener = openerOf(options);
      if (!opener) throw new Failure("", t`the host has no browser to start: open the address yourself`);
      const [target, callback] = [parseTarget(url.origin), callbackOf(url)];
      if (!target || !ruleFor(listed, target)) await session.insist(questionFor(url, callback, isNarrowed), call);
      spend();
      if (callback && !published.includes(callback.port)) {
        logins.get(callback.port)?.();
        logins.set(callback.port, await awaitCallback(session, callback));
      }
      await openOnHost(options, opener, url.href);
      return undefined;
    },
  };
}
