import type { SyscallName } from "../kernel/numbers.ts";
import { E, syscall } from "../kernel/syscall.ts";
import { type Answer, type Call, type Handlers, orRefuse, PROCEED } from "./call.ts";

const IPC_PRIVATE = 0;
const IPC_RMID = 0;
const IPC_CREAT = 0o1000;
const IPC_EXCL = 0o2000;

interface Family {
  get: SyscallName;
  /** Which argument of `get` holds the flags. */
  flagsAt: number;
  control: SyscallName;
  commandAt: number;
  uses: SyscallName[];
}

const FAMILIES: Family[] = [
  { get: "shmget", flagsAt: 2, control: "shmctl", commandAt: 1, uses: ["shmat"] },
  { get: "semget", flagsAt: 2, control: "semctl", commandAt: 2, uses: ["semop", "semtimedop"] },
  { get: "msgget", flagsAt: 1, control: "msgctl", commandAt: 1, uses: ["msgsnd", "msgrcv"] },
];

function familyHandlers({ get, flagsAt, control, commandAt, uses }: Family, atEnd: (() => void)[]): Handlers {
  const keyOf = new Map<number, number>();
  const remove = (id: number) => (keyOf.delete(id) ? syscall(control, id, IPC_RMID, IPC_RMID) : -E.EINVAL);
  const use = (call: Call): Answer => (keyOf.has(call.int(0)) ? PROCEED : -E.EINVAL);

  function find(call: Call): Answer {
    const [key, flags] = [call.int(0), call.int(flagsAt)];
    if (key !== IPC_PRIVATE) {
      const [known] = [...keyOf].find(([, each]) => each === key) ?? [];
      if (known !== undefined) return flags & IPC_CREAT && flags & IPC_EXCL ? -E.EEXIST : known;
      if (!(flags & IPC_CREAT)) return -E.ENOENT;
    }
    const id = orRefuse(syscall(get, IPC_PRIVATE, call.word(1), call.word(2)));
    keyOf.set(id, key);
    return id;
  }

  atEnd.push(() => [...keyOf.keys()].forEach(remove));
  return {
    [get]: find,
    [control]: (call: Call) => (call.int(commandAt) === IPC_RMID ? remove(call.int(0)) : use(call)),
    ...Object.fromEntries(uses.map((name) => [name, use])),
  };
}

/** Gives the run System V keys of its own. It can use only the objects that it made, and they end with it. */
export const sysvHandlers = (atEnd: (() => void)[]): Handlers =>
  Object.assign({}, ...FAMILIES.map((family) => familyHandlers(family, atEnd)));
