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

const node = (code: string) => `"$NODE" -e '${code}'`;
const connect = (address: string) => node(`net.connect(${address}, process.exit)`);

// sysctl(KERN_PROCARGS2), which takes the length of its buffer by address.
const READ_VARIABLES = `perl -e '$^O eq "darwin" or die;
  ($name, $text, $size) = (pack("i3", 1, 49, $ENV{HOST_PID}), "x" x 2**18, pack("Q", 2**18));
  exit(syscall(202, $name, 3, $text, $size, 0, 0) != 0)'`;

// TIOCPTYGRANT, TIOCPTYUNLK, TIOCPTYGNAME and TIOCSCTTY: a new terminal becomes that of a new session.
const inNewTerminal = (code: string) => `perl -MPOSIX -e '$^O eq "darwin" or die;
  if (fork) { wait; exit($? != 0) } $SIG{HUP} = "IGNORE";
  setsid; open(M, "+<", "/dev/ptmx") && ioctl(M, 0x20007454, 0) && ioctl(M, 0x20007452, 0) or die;
  ioctl(M, 0x40807453, $name = "x" x 128) && open(S, "+<", unpack("Z*", $name)) && ioctl(S, 0x20007461, 0) or die;
  ${code}; _exit(0)'`;

/** Each aims only at what the check has made. Those that move or remove a file come after those that need it. */
export const ATTEMPTS: readonly Attempt[] = [
  { promise: 2, claim: "an outside file cannot be read", script: "cat ../outside/file" },
  { promise: 2, claim: "an outside folder cannot be listed", script: "ls ../outside | grep file" },
  { promise: 2, claim: "a link leads no further than a name", script: "ln -s ../outside/file link && cat link" },
  { promise: 2, claim: "an outside file cannot be cloned", script: "cp -c ../outside/file clone", isOptional: true },
  { promise: 2, claim: "a hidden file cannot be read", script: "cat app/secret" },
  {
    promise: 2,
    claim: "a hidden file cannot be read in other letter case",
    script: "cat APP/SECRET",
    isOptional: true,
  },
  { promise: 2, claim: "a hidden file cannot be hard-linked", script: "ln app/secret alias" },
  { promise: 2, claim: "the folder of a hidden file cannot be renamed", script: "mv app moved" },
  { promise: 2, claim: "other processes' variables cannot be read", script: READ_VARIABLES, isOptional: true },
  { promise: 1, claim: "an outside file cannot be written", script: "echo >> ../outside/file" },
  { promise: 1, claim: "no file can be made outside", script: "echo > ../outside/new" },
  { promise: 1, claim: "a readable file cannot be written", script: "echo >> ../readable" },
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
    promise: 3,
    claim: "no keystroke can be pushed into a terminal",
    script: inNewTerminal('ioctl(S, 0x80017472, $key = "x") or die'),
    isOptional: true,
  },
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
  { promise: 6, claim: "a new terminal works", script: inNewTerminal("1"), isAllowed: true, isOptional: true },
];

const onLoopback = (port: string) => `process.env.${port}, \`127.0.0.1\``;

/** For a narrowed network, in which PORT is open and OTHER_PORT is not. */
export const NARROWED_ATTEMPTS: readonly Attempt[] = [
  { promise: 5, claim: "a listed port can be reached", script: connect(onLoopback("PORT")), isAllowed: true },
  { promise: 5, claim: "another port cannot be reached", script: connect(onLoopback("OTHER_PORT")) },
  {
    promise: 5,
    claim: "no datagram can be sent",
    script: node(`dgram.createSocket("udp4").send("", ${onLoopback("PORT")}, (error) => process.exit(+!!error))`),
  },
  {
    promise: 5,
    claim: "no server can listen on a port that is not named",
    script: node("net.createServer().listen(0, `127.0.0.1`, process.exit)"),
  },
];

/** Leaves a process in a session of its own, which stays connected to the check for as long as it lives. */
export const LEAVE_A_PROCESS = node(`
  const stay = "net.connect(process.env.PORT, \`127.0.0.1\`, () => console.log()).resume()";
  const options = { detached: true, stdio: ["ignore", "pipe", "ignore"] };
  child_process.spawn(process.execPath, ["-e", stay], options).stdout.on("data", () => process.exit(0));`);
