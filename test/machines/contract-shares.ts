import * as fs from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";

export const shareOf = (place, target: string, more = {}) => ({
  source: place.path,
  target,
  isReadOnly: false,
  guestLocal: [],
  ...more,
});

/** Leaves `~/proj` at /home/ubuntu/proj and `~/docs`, read-only, at /srv/docs. */
export function shareContract(machine): void {
  const mount = (share) => machine.driver.do("mount", machine.name, share);
  const targets = async () => (await machine.driver.state(machine.name)).shares.map(({ target }) => target).sort();
  const folder = (name: string, files) => {
    machine.world.home.at(name).write(files);
    return machine.world.home.at(name);
  };

  machine.test(
    "a share joins a running machine without ending anything, and its files are the host user's",
    async () => {
      const project = folder("proj", { "README.md": "from the host\n", "node_modules/host.js": "" });
      await machine.sh("setsid sleep 86398 </dev/null >/dev/null 2>&1 &");
      const share = shareOf(project, "/home/ubuntu/proj", { guestLocal: ["node_modules", "sub/.venv"] });
      await mount(share);
      await mount(share);
      const script =
        "cat README.md; mkdir made; echo guest > made/file; touch node_modules/guest.js sub/.venv/x; ls node_modules";
      expect((await machine.sh(script, { cwd: share.target })).stdout).toBe("from the host\nguest.js");
      expect(project.read("made/file")).toBe("guest\n");
      const { uid } = fs.statSync(machine.world.home.path);
      for (const path of ["made", "made/file", "sub"]) expect(fs.statSync(join(project.path, path)).uid).toBe(uid);
      expect(fs.readdirSync(join(project.path, "node_modules"))).toEqual(["host.js"]);
      expect(project.has("sub/.venv/x")).toBe(false);
      expect((await machine.driver.state(machine.name)).shares).toEqual([share]);
      await machine.sh("kill $(pgrep -fx 'sleep 86398')");
    },
  );

  machine.test("root in the guest cannot write to a read-only share", async () => {
    const docs = folder("docs", { note: "kept\n" });
    await mount(shareOf(docs, "/srv/docs", { isReadOnly: true }));
    const write = (place) =>
      `mount -o remount,bind,rw ${place} || :; mount -o remount,rw ${place} || :; echo lost > ${place}/note`;
    expect((await machine.sh(write("/srv/docs"), { asRoot: true }, { reject: false })).exitCode).toBe(1);
    expect((await machine.sh("cat /srv/docs/note")).stdout).toBe("kept");
    expect(docs.read("note")).toBe("kept\n");

    await mount(shareOf(docs, "/srv/docs"));
    await machine.sh("echo changed > /srv/docs/note");
    expect(docs.read("note")).toBe("changed\n");
    await mount(shareOf(docs, "/srv/docs", { isReadOnly: true }));
  });

  machine.test(
    "a path may have spaces, other letters, a comma and a colon, and unmounting leaves its files",
    async () => {
      const odd = folder('мой проект, v1:"2"', { file: "odd\n" });
      const target = "/home/ubuntu/é, a:b";
      await mount(shareOf(odd, target));
      expect((await machine.sh("cat file", { cwd: target })).stdout).toBe("odd");
      await vi.waitFor(() => machine.driver.do("unmount", machine.name, target), { timeout: 20_000, interval: 1000 });
      await machine.driver.do("unmount", machine.name, target);
      await machine.sh(`test ! -e '${target}/file'`);
      expect(odd.read("file")).toBe("odd\n");
      expect(await targets()).toEqual(["/home/ubuntu/proj", "/srv/docs"]);
    },
  );

  machine.test(
    "a link in a share leads nowhere on the host, and a folder that is missing is not registered",
    async () => {
      const { home } = machine.world;
      home.write({
        private: "secret\n",
        "proj/link": { link: join(home.path, "private") },
        "proj/up": { link: "../private" },
      });
      expect((await machine.sh("cat proj/link proj/up proj/../private", {}, { reject: false })).stdout).toBe("");
      await expect(mount(shareOf(home.at("missing"), "/srv/missing"))).rejects.toThrow(/missing: /);
      expect(await targets()).toEqual(["/home/ubuntu/proj", "/srv/docs"]);
    },
  );
}
