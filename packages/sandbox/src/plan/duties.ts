/** What the kernel's other layers leave to the seccomp filter and the supervisor, on one tier and one Landlock ABI. */
export interface Duties {
  /** The command has no namespaces: the host's processes, terminals and IPC objects are within its sight. */
  sharesHost: boolean;
  /** Modes, owners, times and attributes of outside files can be reached. Landlock does not cover them. */
  metadata: boolean;
  /** So can their lengths, before ABI 3. */
  truncation: boolean;
  /** Before ABI 5, a device can be opened for neither reading nor writing, and then takes any ioctl. */
  openFlags: boolean;
  /** Before ABI 6, Landlock lets signals out. */
  signals: boolean;
  /** The network is narrowed, and the command has no namespace of its own for it. Landlock knows only ports. */
  network: boolean;
  /** Connections need checking: for that, or since before ABI 9 Landlock lets a command reach any UNIX socket. */
  sockets: boolean;
  /** The supervisor cannot borrow the command's sockets (Docker refuses pidfd_getfd), so it makes them itself. */
  makesSockets: boolean;
}

export interface Situation {
  abi: number;
  sharesHost: boolean;
  /** Whether a standard stream is an outside file, which is then reachable around the mounts. */
  hasOutsideStream: boolean;
  network: boolean;
  canBorrowDescriptors(): boolean;
}

export function dutiesIn({ abi, sharesHost, hasOutsideStream, network, canBorrowDescriptors }: Situation): Duties {
  const metadata = sharesHost || hasOutsideStream;
  const sockets = network || abi < 9;
  return {
    sharesHost,
    metadata,
    truncation: metadata && abi < 3,
    openFlags: metadata && abi < 5,
    signals: abi < 6,
    network,
    sockets,
    makesSockets: sockets && !canBorrowDescriptors(),
  };
}

export const needsSupervisor = (duties: Duties): boolean => duties.metadata || duties.signals || duties.sockets;
