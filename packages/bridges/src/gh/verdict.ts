import { t } from "@paddock/cli";
import type { CredentialUse } from "@paddock/proxy";
import type { Question } from "../approval/question.ts";
import { judgeGit } from "./git-requests.ts";
import { readOperations } from "./graphql.ts";

export type Verdict = "pass" | { refuse: string } | { ask: Question };
type Use = Omit<CredentialUse, "body">;

const OWNER = "(repos/[^/]+/[^/]+|repositories/[^/]+|orgs/[^/]+|organizations/[^/]+|enterprises/[^/]+|user)";
const paths = (...patterns: string[]) => new RegExp(`^/(${patterns.join("|")})(/|\\.\\w+$|$)`);

/** What these return is a credential, even to a GET. */
const REVEALING = paths(
  "(admin/(users/[^/]+/)?)?authorizations|admin/tokens|applications|app-manifests|copilot_internal|login|token",
  "(app/)?installations/[^/]+/access_tokens|(vscs_internal|codespaces_internal)",
  `${OWNER}/(actions/runners/(registration-token|remove-token|generate-jitconfig)|secret-scanning/alerts)`,
  `${OWNER}/(members/[^/]+/)?codespaces`,
);
/** To change these gives a key of the sandbox's choice the user's rights. */
const MINTING = paths(`${OWNER}/(keys|gpg_keys|ssh_signing_keys)`);
const SECRET_FIELDS = ["tempCloneToken", "recoveryCodes", "regenerateEnterpriseIdentityProviderRecoveryCodes"];
const OVERRIDES = ["x-http-method-override", "x-http-method", "x-method-override"];
const MOST_MUTATIONS_SHOWN = 300;

/** Paths are compared as a server may read them: decoded, in any case, and with slashes doubled. */
function plainPath({ pathname }: URL): string | undefined {
  const path = pathname.replace(/%([\da-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  return /(^|\/)\.\.?(\/|$)/.test(path) ? undefined : path.toLowerCase().replace(/\/+/g, "/").replace(/\/$/, "");
}

/** The path within the API, where the request is for the API. `host` is as in the settings. */
function apiPath(host: string, url: URL): string | undefined {
  const path = plainPath(url);
  return url.host === host ? /^\/api(?:\/v3|\/uploads)?(\/.*|)$/.exec(path ?? "")?.[1] : path;
}

/** A push or an upload can be of any size, so it is judged by its address. */
export function needsBody(host: string, { url, headers }: Use): boolean {
  const path = apiPath(host, url);
  const isSmall = Number(headers["content-length"]) < 2 ** 20 && !headers["content-encoding"];
  if (path === undefined) return isSmall && /\/(git-receive-pack|info\/lfs\/objects\/batch)$/.test(url.pathname);
  return path === "/graphql" || (isSmall && /json/.test(String(headers["content-type"])));
}

const credential = (): Verdict => ({
  refuse: t`that would reveal or make a credential, which the gh bridge never allows`,
});

function judgeGraphql(host: string, { url, headers, body }: CredentialUse): Verdict {
  // The server would let a query in the address, or a form's field, stand in for the one that is read here.
  const operations =
    !url.search &&
    /^application\/json\s*(;\s*charset=utf-8)?$/i.test(String(headers["content-type"])) &&
    readOperations(body);
  if (!operations) return { refuse: t`the gh bridge takes GraphQL only as one valid query in a JSON body` };
  if (SECRET_FIELDS.some((field) => operations.fields.has(field))) return credential();
  if (!operations.changes) return "pass";
  const names = operations.mutations.join(", ");
  if (names.length > MOST_MUTATIONS_SHOWN) return { refuse: t`that is more changes at once than a question can show` };
  const scope = { key: `graphql ${names}`, what: t`such changes` };
  return { ask: { title: t`Make this change on ${host}, as you?`, text: `${names}\n${operations.text}`, scope } };
}

function judgeRequest(host: string, use: CredentialUse): Verdict {
  const { method, url, headers, body } = use;
  if (OVERRIDES.some((name) => name in headers) || url.searchParams.has("_method")) {
    return { refuse: t`the gh bridge does not let a request override its method` };
  }
  const path = apiPath(host, url);
  if (path === undefined) return judgeGit(host, plainPath(url) ?? "", use);
  if (/^\/graphql\b/.test(path)) return judgeGraphql(host, use);
  const onlyReads = method === "GET" || method === "HEAD";
  if (REVEALING.test(path) || (!onlyReads && MINTING.test(path))) return credential();
  if (onlyReads) return "pass";
  const text = [`${method} ${url.pathname}${url.search}`, body.toString()].join("\n").trim();
  const scope = { key: `${method} ${path.replace(/\/\d+(?=\/|$)/g, "/0")}`, what: t`such changes` };
  return { ask: { title: t`Make this change on ${host}, as you?`, text, scope } };
}

/** What becomes of a request that is about to get the user's token. */
export function judge(host: string, use: CredentialUse): Verdict {
  const verdict = judgeRequest(host, use);
  const hasBody = Number(use.headers["content-length"]) > 0 || "transfer-encoding" in use.headers;
  if (verdict === "pass" || "refuse" in verdict || !hasBody || use.body.length > 0) return verdict;
  // The client's headers decide whether its body is read, so it must not pass for a request that has none.
  return { ask: { ...verdict.ask, title: `${verdict.ask.title} ${t`What it sends cannot be shown.`}` } };
}
