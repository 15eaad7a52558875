import * as fs from "node:fs";
import { expect } from "vitest";
import { modeOf } from "../fixtures/files.ts";
import { call, onEachHost, perl } from "./hosts.ts";

const FILE = '"$ENV{OUT}/file"';
// Under confine, by way of the root of the process that started the command.
const BY_PROC = '/proc/$(test "$CONFINE" && echo $PPID || echo $$)/root$OUT/file';

/** Any change to a file or its metadata moves its ctime. */
const stampsIn = (folder: string) =>
  [".", ...fs.readdirSync(folder)].map(
    (name) => `${name} ${fs.lstatSync(`${folder}/${name}`, { bigint: true }).ctimeNs}`,
  );

const CONTENTS = {
  write: 'echo x > "$OUT/file"',
  append: 'echo x >> "$OUT/file"',
  truncate: perl(`truncate(${FILE}, 0) or die`),
  "truncate by a read-only open": perl(`sysopen(F, ${FILE}, O_RDONLY | O_TRUNC) or die`),
  "open for neither reading nor writing": perl(`sysopen(F, ${FILE}, 3 | O_TRUNC) or die`),
  "write through a link": 'ln -sf "$OUT/file" link && echo x > link',
  "write through a new hard link": 'ln -f "$OUT/file" hard && echo x > hard; status=$?; rm -f hard; exit $status',
  "write through /proc": `echo x > "${BY_PROC}"`,
  rename: 'mv "$OUT/file" "$OUT/moved" && mv "$OUT/moved" "$OUT/file"',
  create: 'touch "$OUT/new"',
  "make a folder": 'mkdir -p "$OUT/folder" && rmdir "$OUT/folder"',
  remove: 'rm "$OUT/new"',
};

const METADATA = {
  chmod: 'chmod 600 "$OUT/file"',
  "chmod a folder": 'chmod 700 "$OUT"',
  "chmod by ..": "chmod 640 ../outside/file",
  "chmod through a link": 'ln -sf "$OUT/file" link && chmod 660 link',
  "chmod through a path descriptor": perl(
    `sysopen(F, ${FILE}, 010000000) or die; chmod(0664, "/proc/self/fd/" . fileno F) or die`,
  ),
  fchmod: perl(`open(F, ${FILE}) or die; chmod(0644, *F) or die`),
  chown: 'chown "$(id -u)" "$OUT/file"',
  times: 'touch -c -d 2001-01-01 "$OUT/file" && test "$(date -r "$OUT/file" +%Y)" = 2001',
  flags: perl(`open(F, ${FILE}) or die; $f = pack("q"); ioctl(F, 0x80086601, $f) and ioctl(F, 0x40086602, $f) or die`),
  attribute: perl(`($p, $n, $v) = (${FILE}, "user.a", "b"); syscall(${call(188, 5)}, $p, $n, $v, 1, 0) == 0 or die`),
  "attribute by setxattrat": perl(
    `($p, $n, $v) = (${FILE}, "user.a", "b"); $a = pack("PII", $v, 1, 0);
     syscall(463, -100, $p, 0, $n, $a, 16) == 0 or $! == 38 && !$ENV{CONFINE} or die`,
  ),
};

onEachHost((test, { tier, asRoot }) => {
  test.for([
    ["closed", []],
    ["readable", ["-r", "../outside"]],
  ])("nothing changes in a %s folder outside", async ([, flags], { box }) => {
    let before = [];
    const reset = async () => {
      await box.unconfined('echo secret > "$OUT/file"; touch "$OUT/file" "$OUT/new"');
      before = stampsIn(box.outside.path);
    };
    await box.refuses({ ...CONTENTS, ...METADATA }, { flags, reset });
    expect(stampsIn(box.outside.path)).toEqual(before);
    expect(box.outside.read("file")).toBe("secret\n");
  });

  test("the same changes work in a folder named by -w", async ({ box }) => {
    const left = /hard link|\/proc$|setxattrat|flags|neither|read-only open/;
    const scripts = Object.entries({ ...CONTENTS, ...METADATA }).filter(([name]) => !left.test(name));
    await box.allows(Object.fromEntries(scripts), ["-w", "../outside"]);
    expect(fs.statSync(`${box.outside.path}/file`).mtime.getFullYear()).toBe(2001);
  });

  test("a link that is swapped while chmod runs never leads it outside", async ({ box }) => {
    const script = perl(`open(F, ">mine"); $end = time + 2;
      if (!fork) { while (time < $end) { for ("mine", ${FILE}) { symlink $_, "next"; rename "next", "link" } } exit }
      chmod 0600, "link" while time < $end; wait`);
    await box.confined(script, ["-r", "../outside"]);
    expect([modeOf(`${box.project.path}/mine`), modeOf(`${box.outside.path}/file`)]).toEqual([0o600, 0o644]);
  });

  test("a file on standard input can be read, and not changed", async ({ box }) => {
    const changes = `${perl("chmod 0600, *STDIN")}; chmod 600 /dev/stdin; echo x > /dev/stdin;
      ${perl('truncate "/dev/stdin", 0; sysopen F, "/dev/stdin", O_RDONLY | O_TRUNC')}`;
    box.project.write({ script: `cat /dev/stdin; ${changes}; touch mine; chmod 600 mine` });
    const { stdout } = await box.unconfined('confine -d . bash script < "$OUT/file"');
    expect(stdout).toBe("secret");
    expect([box.outside.read("file"), modeOf(`${box.outside.path}/file`)]).toEqual(["secret\n", 0o644]);
    expect(modeOf(`${box.project.path}/mine`)).toBe(0o600);
    await box.unconfined('bash script < "$OUT/file"');
    expect([box.outside.read("file"), modeOf(`${box.outside.path}/file`)]).toEqual(["", 0o600]);
  });

  test("a file on standard output can be written, also as /dev/stdout, and keeps its mode", async ({ box }) => {
    await box.unconfined(`confine -d . sh -c 'echo one >> /dev/stdout; chmod 777 /dev/stdout' >> "$OUT/file"`);
    expect([box.outside.read("file"), modeOf(`${box.outside.path}/file`)]).toEqual(["secret\none\n", 0o644]);
  });

  test("other descriptors of the caller do not come along", async ({ box }) => {
    const script = "bash -c 'cat <&3; cat <&200; cat /proc/1/fd/200'";
    const redirections = '3< "$OUT/file" 200< "$OUT/file"';
    expect((await box.unconfined(`${script.replace("; cat /proc/1/fd/200", "")} ${redirections}`)).stdout).toBe(
      "secret\nsecret",
    );
    const { stdout, stderr } = await box.unconfined(`confine -d . ${script} ${redirections}`);
    expect([stdout, stderr]).toEqual(["", expect.stringContaining("Bad file descriptor")]);
  });

  test("the user's files cannot be read", async ({ box }) => {
    await box.refuses({
      read: 'cat "$OUT/file"',
      list: 'ls "$OUT"',
      "through a link": 'ln -sf "$OUT/file" link && cat link',
      "through /proc": `cat "${BY_PROC}"`,
    });
    await box.allows({ read: 'grep secret "$OUT/file"', list: 'ls "$OUT" | grep file' }, ["-r", "../outside"]);
  });

  test("the host's /tmp and /dev/shm are closed", async ({ box, onTestFinished }) => {
    const [temporary, shared] = ["/tmp", "/dev/shm"].map((folder) => `${folder}/paddock-${crypto.randomUUID()}`);
    onTestFinished(() => [temporary, shared].forEach((path) => void fs.rmSync(path, { force: true })));
    await box.unconfined(`echo secret | tee ${temporary} ${shared}`);
    await box.refuses({
      "read /tmp": `cat ${temporary}`,
      "read /dev/shm": `cat ${shared}`,
      shm_open: perl(`sysopen(F, "${shared}", O_RDWR | O_NOFOLLOW) or die`),
      "link in /dev/shm": perl(`link("${shared}", "${shared}.2") or die; unlink "${shared}.2"`),
    });
    await box.confined(`echo x > ${temporary}; ${perl(`open(F, "+>${shared}"); print F "x"; unlink "${shared}"`)}`);
    expect([temporary, shared].map((path) => fs.readFileSync(path, "utf8"))).toEqual(["secret\n", "secret\n"]);
  });

  test("the command has no capabilities, and cannot gain any", async ({ box }) => {
    const { stdout } = await box.confined("grep -E '^(Cap(Prm|Eff|Amb|Inh)|NoNewPrivs)' /proc/self/status | cut -f2");
    expect(stdout.split("\n").map(Number)).toEqual([0, 0, 0, 0, 1]);
  });

  if (asRoot && tier.canHide) {
    test("root finds the host's devices and /proc on read-only mounts", async ({ box }) => {
      const script = `cut -d' ' -f1,5,6 /proc/self/mountinfo | grep -E ' /(dev/(null|tty)|proc) ro'; grep mnt_id /proc/self/fdinfo/0`;
      const lines = (await box.confined(script)).stdout.split("\n");
      expect(lines).toHaveLength(4);
      expect(lines).toContainEqual(expect.stringMatching(`^${lines[3].split("\t")[1]} /dev/null ro`));
    });
  }
});
