import type { Share } from "../driver.ts";
import { hostIds } from "../guest-user.ts";
import { errorReply, parseRequest } from "../shares/fuse.ts";
import { numberOf } from "../shares/number.ts";
import { type FileServer, serveShare } from "../shares/server.ts";
import type { Unmounted } from "./duties.ts";
import { GuestLink } from "./guest-link.ts";
import { lateChecks } from "./late-checks.ts";
import type { Line } from "./line.ts";

const CLOCK_TOLERANCE_MS = 500;

/** A step keeps its meaning however late it arrives, which a time of day would not. */
async function setClock(link: GuestLink): Promise<void> {
  for (let tries = 0; tries < 3; tries++) {
    const asked = Date.now();
    const { time } = await link.ask({});
    const answered = Date.now();
    const step = (asked + answered) / 2 - Number(time);
    if (!(Math.abs(step) > Math.max(CLOCK_TOLERANCE_MS, answered - asked))) return;
    await link.ask({ step });
  }
}

/** A guest's shares and clock. Its methods are called one at a time. */
export class GuestCare {
  private readonly servers = new Map<number, FileServer>();
  private readonly owner = { ...hostIds() };
  private shares: Share[] = [];
  private link: GuestLink | undefined;

  constructor(private readonly openLine: () => Promise<Line>) {}

  /** A share that is left out is closed to the guest at once, whatever the guest does. */
  serve(shares: Share[]): void {
    this.shares = shares;
    const wanted = new Map(shares.map((share) => [numberOf(share), share]));
    for (const [number, server] of this.servers) {
      if (wanted.has(number)) continue;
      server.close();
      this.servers.delete(number);
    }
    for (const [number, share] of wanted) {
      if (this.servers.has(number)) continue;
      const send = (message: Buffer[]) => this.link?.send(number, message);
      this.servers.set(number, serveShare(share, this.owner, send, lateChecks(share.source)));
    }
  }

  /** Sets the clock, and has the guest mount what is served. With `hangUp` it first ends its ssh sessions. */
  async arrange(hangUp = false): Promise<Unmounted[]> {
    const link = this.link?.isOpen ? this.link : await this.connect();
    if (hangUp) await link.ask({ hangUp });
    await setClock(link);
    const shares = this.shares.map((share) => ({ ...share, source: undefined, number: numberOf(share) }));
    const { problems } = await link.ask({ shares });
    return shares.flatMap(({ target, number }) => {
      const problem = Object(problems)[number];
      return problem ? [{ target, problem: String(problem).slice(0, 400) }] : [];
    });
  }

  /** May be called at any time. */
  async peek(patterns: readonly string[]): Promise<Record<string, string> | undefined> {
    const files = this.link?.isOpen ? (await this.link.ask({ peek: patterns })).files : undefined;
    return files && Object.values(files).every((text) => typeof text === "string") ? { ...files } : undefined;
  }

  /** Mends what a sleep of the host, or a restart from within the guest, has broken. */
  check(): Promise<unknown> {
    return this.link?.isOpen ? setClock(this.link) : this.arrange();
  }

  close(): void {
    this.link?.close();
  }

  private async connect(): Promise<GuestLink> {
    const link: GuestLink = new GuestLink(await this.openLine(), (channel, request) => {
      const server = this.servers.get(channel);
      if (server) server.handle(request);
      else link.send(channel, errorReply(parseRequest(request).unique));
    });
    this.link = link;
    const { uid, gid } = await link.greeting;
    Object.assign(this.owner, { uid: Number(uid), gid: Number(gid) });
    return link;
  }
}
