import { must } from "./syscall.ts";

const VERSION_3 = 0x20080522;
const header = () => new Uint32Array([VERSION_3, 0]);

/** Gives up this thread's capabilities. Under no_new_privs, not even root regains them by running a program. */
export function dropCapabilities(): void {
  must("capset", header(), new Uint32Array(6));
}

/** Returns a function that runs an action on this thread with no capability in effect. */
export function withoutCapabilities(): (action: () => void) => void {
  const held = new Uint32Array(6);
  must("capget", header(), held);
  // Each half of the sets is laid out as effective, permitted, inheritable.
  const lowered = held.map((bits, index) => (index % 3 === 0 ? 0 : bits));
  if (!held[0] && !held[3]) return (action) => action();
  const thisThread = header();
  return (action) => {
    must("capset", thisThread, lowered);
    try {
      action();
    } finally {
      must("capset", thisThread, held);
    }
  };
}
