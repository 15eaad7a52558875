import { request } from "node:http";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";

/** Starts `confine --ui` in a place, until the test ends. */
export async function startUi(place, env = {}) {
  const server = place.run("confine", "--ui", { env, reject: false });
  onTestFinished(async () => {
    server.kill();
    await server;
  });
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const nextLink = async (): Promise<string> => (await lines.next()).value ?? Promise.reject((await server).stderr);
  const link = await nextLink();
  const { origin } = new URL(link);

  /** A request as the page would make it, but for `headers`. */
  const send = (path: string, credential: string, body: unknown = {}, headers = {}, method = "POST") =>
    new Promise<{ status; headers; text }>((resolve, reject) => {
      const all = Object.entries({ origin, authorization: `Bearer ${credential}`, ...headers });
      const options = { method, agent: false, headers: Object.fromEntries(all.filter(([, value]) => value)) };
      const outgoing = request(origin + path, options, async (response) => {
        const text = Buffer.concat(await response.toArray()).toString();
        resolve({ status: response.statusCode, headers: response.headers, text });
      });
      outgoing.on("error", reject).end(method === "GET" ? undefined : JSON.stringify(body));
    });

  return {
    server,
    link,
    origin,
    send,
    newLink: () => server.kill("SIGUSR2") && nextLink(),
    /** Uses a link up. `call` gives a result, or throws the problem. */
    async enter(url = link) {
      const { secret } = JSON.parse((await send("/api/enter", tokenOf(url))).text).result;
      async function call(name: string, input = {}) {
        const { result, problem } = JSON.parse((await send(`/api/${name}`, secret, input)).text);
        if (problem) throw new Error(problem.join("\n"));
        return result;
      }
      return { secret, call };
    },
  };
}

export const tokenOf = (link: string): string => link.replace(/.*=/, "");
