import { expect, onTestFinished } from "vitest";
import { onEachHost, perl, soon } from "./hosts.ts";

/** A shell with job control, in a terminal of the test's own. */
async function openTerminal(box, name = "tmux") {
  const tmux = async (...args) =>
    (await box.project.run("tmux", "-f", "/dev/null", "-S", `${box.outside.path}/${name}`, ...args, box.options))
      .stdout;
  await tmux("new-session", "-d", "-x", "100", "-y", "50", "PS1='outer> ' exec bash --norc --noprofile");
  onTestFinished(() => tmux("kill-server"));
  const screen = () => tmux("capture-pane", "-p", "-J");
  const terminal = {
    tmux,
    screen,
    type: (line: string) => tmux("send-keys", line, "Enter"),
    press: (key: string) => tmux("send-keys", key),
    shows: (pattern: RegExp) => soon(screen).toMatch(pattern),
  };
  await terminal.shows(/outer>/);
  return terminal;
}

onEachHost((test) => {
  test("the command sees resizing, Ctrl-Z, fg and Ctrl-C, which also ends the caller's loop", async ({ box }) => {
    box.project.write({
      app: `$| = 1; $SIG{WINCH} = sub { system "stty size" }; print "ready\\n"; while (1) { print "got $_" if sysread STDIN, $_, 99 }`,
      loop: "for i in 1 2; do confine -d . perl app; done; echo went on",
    });
    const terminal = await openTerminal(box);
    await terminal.type("bash loop");
    await terminal.shows(/^ready/m);
    await terminal.tmux("resize-window", "-x", "90", "-y", "40");
    await terminal.shows(/^40 90/m);
    await terminal.press("C-z");
    await terminal.shows(/Stopped.*\nouter>/);
    await terminal.type("fg");
    await terminal.shows(/fg\s*\nbash loop/);
    await terminal.type("again");
    await terminal.shows(/^got again/m);
    await terminal.press("C-c");
    await terminal.shows(/\^C\s*outer>/);
    await terminal.type("echo status $?");
    await terminal.shows(/^status 130/m);
  });

  test("a program that suspends itself gives the terminal back, and goes on at fg", async ({ box }) => {
    box.project.write({ app: 'kill "TSTP", 0; print "resumed\\n"', script: "confine -d . perl app; echo status $?" });
    const terminal = await openTerminal(box);
    await terminal.type("bash script");
    await terminal.shows(/Stopped.*\nouter>/);
    expect(await terminal.screen()).not.toContain("resumed");
    await terminal.type("fg");
    await terminal.shows(/^resumed\s*\nstatus 0/m);
  });

  test("a program that ignores Ctrl-Z keeps the terminal", async ({ box }) => {
    box.project.write({ app: '$| = 1; $SIG{TSTP} = "IGNORE"; print "ready\\n"; print "got " . <STDIN>' });
    const terminal = await openTerminal(box);
    await terminal.type("confine -d . perl app");
    await terminal.shows(/^ready/m);
    await terminal.press("C-z");
    await terminal.type("line");
    await terminal.shows(/^got line\s*\nouter>/m);
    expect(await terminal.screen()).not.toContain("Stopped");
  });

  test("a shell inside has job control, and the calling script can read afterwards", async ({ box }) => {
    box.project.write({
      script: `confine -d . env PS1='inner> ' bash --norc; echo back; read line; echo "read $line"`,
    });
    const terminal = await openTerminal(box);
    await terminal.type("bash script");
    await terminal.shows(/inner>/);
    await terminal.type("sh -c 'echo asleep > /dev/stderr; exec sleep 1000'");
    await terminal.shows(/^asleep/m);
    await terminal.press("C-z");
    await terminal.shows(/Stopped.*\ninner>/);
    await terminal.type("disown; exit");
    await terminal.shows(/^back/m);
    await terminal.type("this");
    await terminal.shows(/^read this/m);
  });

  test("the user's other terminals are closed, and keystrokes cannot be pushed", async ({ box }) => {
    const other = await (await openTerminal(box, "other")).tmux("display-message", "-p", "#{pane_tty}");
    await box.refuses({
      write: `echo hello > ${other}`,
      "open as a new slave": perl(`sysopen(F, "${other}", O_RDWR | O_NOCTTY) or die`),
      "open for ioctls alone": perl(
        `sysopen(F, "${other}", 3 | O_NOCTTY) or die; ioctl(F, 0x5413, $size = "12345678") or die`,
      ),
    });
    // Newer kernels can be set to refuse TIOCSTI themselves, with EIO. EPERM on one's own terminal is the filter's.
    box.project.write({ push: 'print ioctl(STDIN, 0x5412, $key = " ") || $! == 5 ? "let through\\n" : "$!\\n"' });
    const terminal = await openTerminal(box);
    await terminal.type("perl push; confine -d . perl push");
    await terminal.shows(/let through\s+Operation not permitted/);
  });
}, "tmux");
