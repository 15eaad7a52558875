import { checked, native } from "@paddock/sys";

/** All that the tier asks of macOS. */
export interface Mac {
  sandboxExec: string;
  security: string;
  netstat: string;
  pids(): number[];
  /** Whether a process's sandbox, if it has one, lets it look up a Mach service. */
  mayLookUp(pid: number, service: string): boolean;
}

const listPids = native("int proc_listallpids(void *, int)");
// On Apple's arm64, variadic arguments travel apart from fixed ones.
const sandboxCheck = native("int sandbox_check(int, const char *, int, ...)");
const BY_GLOBAL_NAME = 2;
const WITHOUT_REPORT = 0x40000000;
/** No pid is higher. */
const PID_MAX = 99_999;

export const thisMac: Mac = {
  sandboxExec: "/usr/bin/sandbox-exec",
  security: "/usr/bin/security",
  netstat: "/usr/sbin/netstat",

  pids() {
    const pids = new Int32Array(PID_MAX + 1);
    // libproc reports a failure as an empty list.
    return [...pids.subarray(0, checked(listPids(pids, pids.byteLength) || -1, "proc_listallpids"))];
  },

  mayLookUp: (pid, service) =>
    sandboxCheck(pid, "mach-lookup", BY_GLOBAL_NAME | WITHOUT_REPORT, "const char *", service) === 0,
};
