import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished } from "vitest";
import { readTree } from "../fixtures/files.ts";
import { shareOf } from "./contract-shares.ts";

async function webServer(text: string): Promise<number> {
  const server = createServer((_, response) => response.end(text));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}

export function oneBootContract(machine): void {
  machine.test("an absent machine takes no command, and needs no destroying", async () => {
    expect(await machine.driver.do("checkHost")).toEqual(expect.any(Array));
    expect(await machine.status()).toBe("absent");
    await expect(machine.sh("true")).rejects.toThrow(/vmctl create/);
    await machine.driver.do("destroy", machine.name);
  });

  machine.test("create leaves it running, and create and start can be repeated", async () => {
    await machine.driver.do("create", machine.spec);
    await machine.sh("echo first > kept");
    await machine.driver.do("create", machine.spec);
    await machine.driver.do("start", machine.spec);
    expect((await machine.sh("cat kept")).stdout).toBe("first");
    expect(await machine.driver.do("states", [machine.name, "paddock-other"])).toMatchObject({
      [machine.name]: { status: "running", isOurs: true, shares: [], saves: [] },
      "paddock-other": { status: "absent" },
    });
  });
}

export function lifeContract(machine): void {
  const act = (...args) => machine.driver.do(...args);
  const read = async (paths: string) => (await machine.sh(`cat ${paths}`)).stdout.split("\n");

  machine.test(
    "restore brings back the guest's files, with its shares and the right time, and leaves the host's",
    async () => {
      if (machine.refuses.includes("running save")) {
        await expect(act("save", machine.name, "good")).rejects.toThrow(/cannot save a running/);
        await act("stop", machine.name);
      }
      await act("save", machine.name, "good");
      await act("start", machine.spec);
      await machine.sh("echo second > kept; echo later > proj/later");
      await expect(act("restore", machine.spec, "typo")).rejects.toThrow(/typo: /);
      expect(await read("kept")).toEqual(["second"]);
      await act("restore", machine.spec, "good");
      expect(await read("kept proj/later /srv/docs/note")).toEqual(["first", "later", "changed"]);
      const before = Date.now();
      const time = Number((await machine.sh("date +%s")).stdout) * 1000;
      expect(time).toBeGreaterThan(before - 3000);
      expect(time).toBeLessThan(Date.now() + 3000);
      expect(await machine.driver.state(machine.name)).toMatchObject({ status: "running", saves: ["good"] });
    },
  );

  machine.test("a stopped machine takes no command, stays stopped, and takes a share", async () => {
    await machine.sh("echo third > kept");
    await act("stop", machine.name);
    await act("stop", machine.name);
    await expect(machine.sh("true")).rejects.toThrow(/vmctl start/);
    machine.world.home.write({ "late/file": "late\n" });
    await act("mount", machine.name, shareOf(machine.world.home.at("late"), "/srv/late"));
    expect(await machine.status()).toBe("stopped");
  });

  machine.test("start brings back files and shares, and narrows the network or says that it cannot", async () => {
    const [allowed, other] = [await webServer("allowed"), await webServer("other")];
    const narrowed = { ...machine.spec, net: [`localhost:${allowed}`] };
    if (machine.refuses.includes("net")) {
      await expect(act("start", narrowed)).rejects.toThrow(/cannot narrow/);
      expect(await machine.status()).toBe("stopped");
      await act("start", machine.spec);
    } else {
      await act("start", narrowed);
      const get = (port) => machine.sh(`curl -fsS --noproxy "" -x "$http_proxy" http://localhost:${port}`);
      expect((await get(allowed)).stdout).toBe("allowed");
      await expect(get(other)).rejects.toThrow(/403/);
    }
    expect(await read("kept proj/later /srv/late/file proj/node_modules/guest.js")).toEqual(["third", "later", "late"]);
  });

  machine.test("a new machine starts from a captured image, which stays while it is in use", async () => {
    await act("stop", machine.name);
    if (machine.refuses.includes("images"))
      return expect(act("capture", machine.name, "built")).rejects.toThrow(/no images/);
    const image = await act("capture", machine.name, "built");
    const copy = `${machine.name}-copy`;
    await act("create", { ...machine.spec, name: copy, image });
    expect((await machine.driver.sh(copy, "cat kept; ls -A proj; printenv http_proxy || echo direct")).stdout).toBe(
      "third\ndirect",
    );
    expect(await act("images")).toContainEqual({ image, isInUse: true });
    await expect(act("removeImage", image)).rejects.toThrow(/uses|in use/);
    await act("destroy", copy);
    expect(await machine.status()).toBe("stopped");
    await act("removeImage", image);
    expect((await act("images")).map((each) => each.image)).not.toContain(image);
  });

  machine.test("destroy removes the machine, and nothing in a share", async () => {
    const trees = () => ["proj", "docs", "late"].map((name) => readTree(machine.world.home.at(name).path));
    const before = trees();
    await act("destroy", machine.name);
    expect(await machine.driver.state(machine.name)).toMatchObject({ status: "absent", shares: [], saves: [] });
    expect(trees()).toEqual(before);
  });
}
