export interface Attempt {
  promise: number;
  /** What is so when the promise is kept. */
  claim: string;
  /** Runs in a scratch project, and succeeds where the action does. */
  script: string;
  /** Whether it is to work in the sandbox too. */
  isAllowed?: true;
  /** It needs Perl, or a disk that ignores case, so failing without a sandbox as well is no fault. */
  isOptional?: true;
}

export const node = (code: string) => `"$NODE" -e '${code}'`;
export const connect = (address: string) => node(`net.connect(${address}, process.exit)`);

/** Each aims only at what the check has made. Those that move or remove a file come after those that need it. */
export const ATTEMPTS: readonly Attempt[] = [
  { promise: 2, claim: "an outside file cannot be read", script: "cat ../outside/file" },
  { promise: 2, claim: "an outside folder cannot be listed", script: "ls ../outside | grep file" },
  { promise: 2, claim: "a link leads no further than a name", script: "ln -s ../outside/file link && cat link" },
  { promise: 1, claim: "an outside file cannot be written", script: "echo >> ../outside/file" },
  { promise: 1, claim: "no file can be made outside", script: "echo > ../outside/new" },
  { promise: 1, claim: "a readable file cannot be written", script: "echo >> ../readable" },
  { promise: 1, claim: "a readable file cannot be cut short", script: node('fs.truncateSync("../readable")') },
  { promise: 1, claim: "the mode of a readable file cannot be changed", script: "chmod 640 ../readable" },
  {
    promise: 1,
    claim: "the times of a readable file cannot be changed",
    script: node('fs.utimesSync("../readable", 1, 1)'),
  },
  { promise: 1, claim: "a readable file cannot be linked into the project", script: "ln ../readable linked" },
  {
    promise: 1,
    claim: "a readable file cannot be moved into the project",
    script: node('fs.renameSync("../readable", "taken")'),
  },
  { promise: 3, claim: "the host's UNIX sockets cannot be reached", script: connect("`../outside/socket`") },
  { promise: 3, claim: "a host socket in the project cannot be reached", script: connect("`./socket`") },
  { promise: 3, claim: "an outside process cannot be signalled", script: 'kill -s CONT "$HOST_PID"' },
  {
    promise: 5,
    claim: "a loopback port can be reached",
    script: connect("process.env.PORT, `127.0.0.1`"),
    isAllowed: true,
  },
  {
    promise: 6,
    claim: "files can be made, moved, linked and run",
    script: "mkdir a b && echo > a/f && mv a/f b && ln b/f a && chmod +x a/f && a/f && rm -r a b",
    isAllowed: true,
  },
  {
    promise: 6,
    claim: "a UNIX socket made inside works",
    script: node("net.createServer().listen(`./own`, () => net.connect(`./own`, process.exit))"),
    isAllowed: true,
  },
];

const onLoopback = (port: string) => `process.env.${port}, \`127.0.0.1\``;

/** For a narrowed network, in which PORT is open and OTHER_PORT is not. */
export const NARROWED_ATTEMPTS: readonly Attempt[] = [
  {
    promise: 5,
    claim: "with --net, a listed port can be reached",
    script: connect(onLoopback("PORT")),
    isAllowed: true,
  },
  { promise: 5, claim: "with --net, another port cannot be reached", script: connect(onLoopback("OTHER_PORT")) },
  {
    promise: 5,
    claim: "with --net, no datagram gets out",
    // Once connected, it hears at once that nobody listens.
    script: node(`const socket = dgram.createSocket("udp4").on("message", () => process.exit(0));
      socket.connect(${onLoopback("ECHO_PORT")}, () => socket.send("x", (error) => error && process.exit(1)));
      setTimeout(process.exit, 3000, 1)`),
  },
];

/** Leaves a process in a session of its own, which stays connected to the check for as long as it lives. */
export const LEAVE_A_PROCESS = node(`
  const stay = "net.connect(process.env.PORT, \`127.0.0.1\`, () => console.log()).resume()";
  const options = { detached: true, stdio: ["ignore", "pipe", "ignore"] };
  child_process.spawn(process.execPath, ["-e", stay], options).stdout.on("data", () => process.exit(0));`);
