import { t } from "@paddock/cli";

export interface Page {
  policy: string;
  body: Buffer | string;
}

const escaped = (text: string): string => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** The sandbox's page. It has no origin, and loads nothing that it does not hold itself. */
export const innerPage = (body: Buffer): Page => ({
  policy:
    "sandbox allow-scripts; default-src 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'none'; webrtc 'block'",
  body,
});

/** The host's frame around it, which says whose it is. A page's own policy cannot keep it from navigating; this does. */
export function framePage(who: string, innerUrl: string): Page {
  const label = escaped(t`A page from the sandbox: ${who}`);
  return {
    policy: `default-src 'none'; style-src 'unsafe-inline'; frame-src ${innerUrl}; frame-ancestors 'none'`,
    body: `<!doctype html><title>${label}</title>
<body style="margin:0;height:100vh;display:flex;flex-direction:column">
<div style="padding:6px 12px;font:14px sans-serif;background:#ffd75e;color:#000">${label}</div>
<iframe sandbox="allow-scripts" src="${innerUrl}" style="flex:1;border:0"></iframe>`,
  };
}
