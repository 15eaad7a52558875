const each = (filter: string, values: string): string =>
  values
    .trim()
    .split(/\s+/)
    .map((value) => `(${filter} "${value}")`)
    .join(" ");

// Requests go by number, because older versions of macOS do not know their names in a profile.
const TIOCSTI = 0x80017472;
const [FIOASYNC, FIONBIO, FIONREAD] = [0x8004667d, 0x8004667e, 0x4004667f];
const [F_MAKECOMPRESSED, F_TRANSFEREXTENTS] = [80, 110];

const TERMINALS = '(regex #"^/dev/ttys[0-9]+$")';

/** Services that answer questions. Those that act or hold secrets stay closed: see docs/security.md. */
const SERVICES = `
  com.apple.system.opendirectoryd.libinfo com.apple.system.opendirectoryd.membership com.apple.bsd.dirhelper
  com.apple.system.notification_center com.apple.system.logger com.apple.logd com.apple.FSEvents
  com.apple.SystemConfiguration.DNSConfiguration com.apple.SystemConfiguration.configd`;

// The sysctl that gives another process's variables has no name to deny, so the harmless ones are listed.
const SYSCTLS = `
  kern.argmax kern.boottime kern.clockrate kern.hostname kern.hv_vmm_present kern.iossupportversion kern.maxproc
  kern.ngroups kern.secure_kernel kern.usrstack64 kern.version security.mac.lockdown_mode_state
  sysctl.proc_cputype sysctl.proc_translated vm.loadavg vm.swapusage`;
const SYSCTL_FAMILIES = `
  hw. machdep. kern.os kern.maxfiles kern.tcsm_ kern.ipc.somaxconn kern.proc.pid. kern.proc.pgrp. net.routetable.`;

/** What every profile starts with. Of two statements about one operation, the later decides. */
export const OPENING = [
  "(version 1)",
  "(deny default)",
  // The default does not cover these.
  "(deny process-info* file-map-executable file-link file-clone file-ioctl nvram* mach-task-name)",

  "(allow process-fork)",
  "(allow signal process-info* (target self) (target same-sandbox))",
  `(allow sysctl-read ${each("sysctl-name", SYSCTLS)} ${each("sysctl-name-prefix", SYSCTL_FAMILIES)})`,
  // Java and V8 ask their questions about the processor by writing.
  `(allow sysctl-write ${each("sysctl-name", "kern.grade_cputype kern.tcsm_enable")})`,
  `(allow mach-lookup ${each("global-name", SERVICES)})`,

  "(allow ipc-posix-sem)",
  // The host shares these names, so only those of Python, PyTorch and OpenMP are open.
  `(allow ipc-posix-shm ${each("ipc-posix-name-prefix", "/psm_ /torch_ /__KMP_REGISTERED_LIB_")})`,
  '(allow ipc-posix-shm-read-data (ipc-posix-name "apple.shm.notification_center"))',

  "(allow system-socket (socket-domain AF_UNIX) (require-all (socket-domain AF_SYSTEM) (socket-protocol 2)))",

  // Following a link and fstat of a redirected stream both count as reading metadata.
  "(allow file-read-metadata file-test-existence)",
  // The dynamic linker opens the root, and ttyname lists /dev.
  `(allow file-read* ${each("literal", "/ /dev /dev/random /dev/urandom /dev/autofs_nowait")})`,
  `(allow file-read* file-write-data file-ioctl ${each("literal", "/dev/null /dev/zero /dev/tty /dev/ptmx")})`,
  '(allow file-read* file-write-data (subpath "/dev/fd"))',
  // fcntl makes these requests of any file.
  `(allow file-ioctl ${[FIOASYNC, FIONBIO, FIONREAD].map((request) => `(ioctl-command ${request})`).join(" ")})`,

  "(allow pseudo-tty)",
  // The kernel gives this extension to whoever makes a terminal, so the user's other terminals cannot be opened.
  `(allow file-read* file-write* (require-all ${TERMINALS} (extension "com.apple.sandbox.pty")))`,
  `(allow file-ioctl ${TERMINALS})`,
];

/** What every profile ends with, so that nothing overrides it. */
export const CLOSING = [
  `(deny file-ioctl (ioctl-command ${TIOCSTI}))`,
  // These change a file through a descriptor that is open only for reading.
  `(deny system-fcntl (fcntl-command ${F_MAKECOMPRESSED}) (fcntl-command ${F_TRANSFEREXTENTS}))`,
  '(deny mach-lookup (xpc-service-name-prefix ""))',
];
