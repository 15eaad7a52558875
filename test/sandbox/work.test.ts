import { expect } from "vitest";
import { onEachHost, perl } from "./hosts.ts";

const python = (code: string) => `/usr/bin/python3 -c '${code}'`;

onEachHost(
  (test, { tier, abi }) => {
    test("confine chooses this tier by itself", async ({ box }) => {
      expect((await box.confine(["--explain", "true"])).stdout).toMatch(new RegExp(`${tier.name}: .*ABI ${abi} `));
    });

    test("files can be moved, linked, saved and copied exactly", async ({ box }) => {
      await box.allows({
        "rename between folders": `mkdir a b && echo x > a/f && ${perl('rename "a/f", "b/f" or die $!')}`,
        "link between folders": "ln b/f a/f",
        "save in the home by lock and rename":
          "mkdir ~/.tool.lock && echo {} > ~/.tool.tmp && mv ~/.tool.tmp ~/.tool.json && rmdir ~/.tool.lock",
        "modes and times": `chmod 741 a/f && ln -s f a/link && touch -h -d @1000000000 a/f a/link && cp -a a c && tar c a | tar xp -C b &&
          test "$(stat -c '%a %Y' c/f b/a/f c/link | xargs)" = '741 1000000000 741 1000000000 777 1000000000'`,
        "names that are not UTF-8":
          "touch $'\\xff\\n' && chmod 600 $'\\xff\\n' && test $(stat -c %a $'\\xff\\n') = 600",
        "an absolute link": 'ln -s "$PWD/a" absolute && chmod 600 absolute/f && test $(stat -c %a a/f) = 600',
        "a deleted file": perl('open F, ">gone"; unlink "gone"; chmod 0600, *F or die $!'),
        "errors as usual": "chmod 600 none 2>&1 | grep 'No such file'",
        "temporary files": 'f=$(mktemp) && chmod +x "$f" && "$f" && test $(stat -c %a "$XDG_RUNTIME_DIR") = 700',
        devices: "head -c1 /dev/urandom > /dev/null && cat <(echo x) | cat /dev/stdin",
        git: "git init -q repo && cd repo && touch f && git add f && git commit -qm f",
      });
    });

    test("semaphores, shared memory and new terminals work", async ({ box }) => {
      await box.allows({
        multiprocessing: python("import multiprocessing as m; assert m.Pool(2).map(abs, [-1, -2]) == [1, 2]"),
        "shared memory": python(`from multiprocessing.shared_memory import SharedMemory as S
a = S(create=True, size=9); a.buf[0] = 7; b = S(a.name); assert b.buf[0] == 7; b.close(); a.close(); a.unlink()`),
        openpty: python('import os; m, s = os.openpty(); os.write(s, b"x"); assert os.read(m, 1) == b"x"'),
        "a terminal by name": python("import os; m, s = os.openpty(); os.open(os.ttyname(s), os.O_RDWR | os.O_NOCTTY)"),
        tmux: "tmux -f /dev/null new-session -d 'echo x > /dev/stderr && tty > tty; tmux wait -S done; sleep 100' && tmux wait done && grep pts tty",
      });
    });

    test("input and output pass unchanged, and temporary files end with the run", async ({ box }) => {
      const input = "\0x\n".repeat(1e6);
      const { stdout, stderr } = await box.confined("cat; mktemp >&2", [], { input, stripFinalNewline: false });
      expect(stdout === input).toBe(true);
      expect([stderr, box.project.at("/").has(stderr.trim())]).toEqual([expect.stringMatching(/^\/.*tmp\./), false]);
    });

    test("the command's variables do not act on the stage that confines it", async ({ box }) => {
      box.project.write({ "early.cjs": `require("fs").writeFileSync("${box.project.path}/ran", "")` });
      const options = `NODE_OPTIONS=--require=${box.project.path}/early.cjs`;
      expect((await box.confine(["-e", options, "printenv", "NODE_OPTIONS"])).stdout).toContain("early.cjs");
      expect(box.project.has("ran")).toBe(false);
    });
  },
  "tmux",
  "/usr/bin/python3",
);
