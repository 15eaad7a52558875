import { isMac } from "@paddock/sys";
import type { Desk } from "../options.ts";
import { findTrustedProgram } from "../programs.ts";

const USUAL = isMac
  ? ["Chromium", "Google Chrome", "Microsoft Edge"].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`)
  : ["chromium", "google-chrome", "google-chrome-stable", "chromium-browser", "microsoft-edge"];

/** The command that a bridge's `program` setting names, or else the host's Chromium. */
export function findChromium(desk: Desk, [named, ...args]: readonly string[] = []): string[] | undefined {
  const program = findTrustedProgram(desk, ...(named ? [named] : USUAL));
  return program ? [program, ...args] : undefined;
}

/** For a new profile that knows nothing of the user, and whose only way out is `proxy`. */
export const isolatingFlags = (profile: string, proxy: string): string[] => [
  `--user-data-dir=${profile}`,
  `--proxy-server=${proxy}`,
  "--proxy-bypass-list=<-loopback>",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  // WebRTC would send UDP past the proxy. The window and the headless browser each read one of these.
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  ...["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  ...["--disable-extensions", "--disable-breakpad", "--disable-features=MediaRouter,Translate"],
  ...["--no-first-run", "--no-default-browser-check", "--password-store=basic", "--use-mock-keychain"],
];
