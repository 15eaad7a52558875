# Runs as root in a guest. It holds the shares' FUSE devices, relays their messages to the keeper on the host, and
# moves the clock. It outlives its connection, so a share outlives a restore. Nothing here is trusted by the host.
# Given a serial port, it talks through that. Otherwise each run of this script hands its own streams to the helper.
#
# A frame is a length, a channel and that many bytes. Channel 0 carries JSON, and each other one a share.
import _socket, os, sys

ADDRESS = "/run/vmctl/helper-1"
# A port's stream has no beginning. So a keeper first sends this with 16 bytes of its own, and gets both back.
NEW_KEEPER = b"\xff\xff\xff\xffvmctl-keeper"
USER = "ubuntu"
NO_REPLY = (2, 36, 42)
MS_RDONLY, MS_NOSUID, MS_NODEV, MS_BIND, MNT_DETACH = 1, 2, 4, 4096, 2


def number(data, at):
    return int.from_bytes(data[at : at + 4], "little")


def frame(channel, data):
    return len(data).to_bytes(4, "little") + channel.to_bytes(4, "little") + data


def end_ssh_sessions():
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{pid}/cmdline", "rb", 0) as title:
                if title.read(64).startswith((f"sshd: {USER}".encode(), f"sshd-session: {USER}".encode())):
                    os.kill(int(pid), 15)
        except OSError:
            pass


def matching(pattern):
    paths = ["/"]
    for name in pattern.replace("/*/", "\0*\0").replace("/*", "\0*").split("\0"):
        folders = filter(os.path.isdir, paths)
        paths = [os.path.join(path, one) for path in folders for one in (os.listdir(path) if name == "*" else [name])]
        if len(paths) > 200:
            raise OverflowError
    return filter(os.path.isfile, paths)


def start_of(path):
    with open(path, "rb", 0) as file:
        return file.read(1024).decode(errors="replace")


class Mount:
    def __init__(self, fd, target):
        self.fd, self.target, self.unanswered = fd, target, {}


class Helper:
    def __init__(self, listener, port):
        self.listener, self.user = listener, pwd.getpwnam(USER)
        self.libc = ctypes.CDLL(None, use_errno=True)
        self.mounts, self.link = {}, None
        self.chores, self.mounting = [], _thread.allocate_lock()
        self.woken, self.waker = os.pipe()
        self.buffer = bytearray(260 * 1024)
        self.port = port and os.open(port, os.O_RDWR | os.O_NONBLOCK)
        self.input = self.output = self.port

    def run(self):
        while True:
            poll, devices = select.poll(), {}
            for fd in (self.listener.fileno(), self.woken):
                poll.register(fd, select.POLLIN)
            if self.link or self.port:
                poll.register(self.input, select.POLLIN)
            if self.link:
                devices = {mount.fd: channel for channel, mount in list(self.mounts.items())}
                for fd in devices:
                    poll.register(fd, select.POLLIN)
                if self.outgoing:
                    poll.register(self.output, select.POLLOUT | (select.POLLIN if self.port else 0))
            ready = dict(poll.poll())
            try:
                if ready.get(self.input, 0) & ~select.POLLOUT:
                    self.receive()
                for fd in devices.keys() & ready.keys():
                    self.relay(devices[fd])
                if self.woken in ready:
                    os.read(self.woken, 4096)
                    while self.chores:
                        self.chores.pop(0)()
                while self.link and self.outgoing:
                    del self.outgoing[: os.write(self.output, self.outgoing)]
            except BlockingIOError:
                pass
            except (OSError, EOFError):
                self.detach()
            if self.listener.fileno() in ready:
                self.attach()

    def attach(self):
        link = _socket.socket(fileno=self.listener._accept()[0])
        passed = link.recvmsg(1, _socket.CMSG_SPACE(8))[1]
        if not passed:
            return link.close()
        self.detach()
        self.input, self.output = number(passed[0][2], 0), number(passed[0][2], 4)
        for fd in (self.input, self.output):
            os.set_blocking(fd, False)
        self.greet(link, b"")

    def greet(self, link, echo):
        self.link, self.incoming, self.outgoing = link, bytearray(), bytearray(echo)
        self.say(link, {"uid": self.user.pw_uid, "gid": self.user.pw_gid})
        for mount in list(self.mounts.values()):
            self.outgoing += b"".join(mount.unanswered.values())

    def detach(self):
        if self.port:
            time.sleep(0.05)  # While the host is away, a port is always ready.
        elif self.link:
            self.link.close()
            os.close(self.input)
            os.close(self.output)
            self.input = self.output = None
        self.link = None

    def say(self, link, message):
        if link is self.link:
            self.outgoing += frame(0, json.dumps(message).encode())

    def relay(self, channel):
        mount = self.mounts.get(channel)
        try:
            request = mount and bytes(memoryview(self.buffer)[: os.readv(mount.fd, [self.buffer])])
        except OSError as error:
            return error.errno == errno.ENODEV and self.close(channel)
        if request:
            framed = frame(channel, request)
            self.outgoing += framed
            if number(request, 4) not in NO_REPLY:
                mount.unanswered[request[8:16]] = framed

    def receive(self):
        while True:
            try:
                data = os.read(self.input, 65536)
            except BlockingIOError:
                return
            if not data:
                raise EOFError
            if self.port and len(data) == 32 and data.startswith(NEW_KEEPER):
                self.greet(object(), data)
            elif self.link:
                self.incoming += data
                self.deliver(self.incoming)
            # An answer to a read comes in many pieces, and after the last there is seldom more.
            if not self.link or not self.incoming:
                return

    def deliver(self, incoming):
        while len(incoming) >= 8 and len(incoming) >= 8 + number(incoming, 0):
            end, channel = 8 + number(incoming, 0), number(incoming, 4)
            message, mount = bytes(incoming[8:end]), self.mounts.get(channel)
            del incoming[:end]
            if channel == 0:
                self.obey(json.loads(message))
            elif mount:
                mount.unanswered.pop(message[8:16], None)
                try:
                    os.write(mount.fd, message)
                except OSError:
                    pass  # Whoever asked has gone.

    def obey(self, order):
        if "shares" in order:
            # Mounting looks into shares, which this thread must go on serving.
            return _thread.start_new_thread(self.arrange, (self.link, order))
        if "peek" in order:
            # A link may lead into a share.
            return _thread.start_new_thread(self.peek, (self.link, order))
        if "hangUp" in order:
            end_ssh_sessions()
        if "step" in order:
            time.clock_settime(time.CLOCK_REALTIME, time.time() + order["step"] / 1000)
        self.say(self.link, {"id": order["id"], "time": time.time() * 1000})

    def peek(self, link, order):
        answer = {"id": order["id"]}
        try:
            files = {path: start_of(path) for pattern in order["peek"] for path in matching(pattern)}
            if len(json.dumps(files)) < len(self.buffer) // 2:
                answer["files"] = files
        except (OSError, OverflowError):
            pass
        self.later(lambda: self.say(link, answer))

    def later(self, chore):
        self.chores.append(chore)
        os.write(self.waker, b".")

    def close(self, channel):
        mount = self.mounts.pop(channel, None)
        if mount:
            self.later(lambda: os.close(mount.fd))

    def arrange(self, link, order):
        answer = {"id": order["id"], "problems": {}}
        with self.mounting:
            self.unmount(lambda channel, _: channel not in [share["number"] for share in order["shares"]])
            for share in sorted(order["shares"], key=lambda share: share["target"]):
                try:
                    self.mount(share)
                except Exception as error:
                    answer["problems"][share["number"]] = getattr(error, "strerror", None) or str(error)
        self.later(lambda: self.say(link, answer))

    def mounted(self):
        with open("/proc/self/mountinfo", "rb") as table:
            return {line.split(b" - ")[1].split()[1] for line in table}

    def unmount(self, is_meant):
        for channel, mount in sorted(self.mounts.items(), key=lambda item: item[1].target, reverse=True):
            if is_meant(channel, mount.target):
                if b"vmctl-%d" % channel in self.mounted():
                    self.libc.umount2(mount.target, MNT_DETACH)
                self.close(channel)
                self.remove_mount_point(mount.target)

    def remove_mount_point(self, path):
        try:
            # One inside another share is the host's, and appears as the user's.
            if os.stat(path).st_uid == 0 and path.count(b"/") > 1:
                os.rmdir(path)
        except OSError:
            pass

    def call_mount(self, source, target, kind, flags, options):
        if self.libc.mount(source, target, kind, ctypes.c_ulong(flags), options) != 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))

    def make_folder(self, path):
        if not os.path.isdir(path):
            self.make_folder(os.path.dirname(path))
            os.makedirs(path, 0o755, exist_ok=True)  # A guest-local one appears with its parent.
            if os.stat(path).st_uid != self.user.pw_uid:
                os.chown(path, self.user.pw_uid, self.user.pw_gid)

    def mount(self, share):
        channel, target = share["number"], share["target"].encode()
        if channel not in self.mounts or b"vmctl-%d" % channel not in self.mounted():
            self.unmount(lambda _, other: (other + b"/").startswith(target + b"/"))
            # The mount point stays root's, so that while the share is away, nobody's work lands below it.
            self.make_folder(os.path.dirname(target))
            os.makedirs(target, 0o755, exist_ok=True)
            fd = os.open("/dev/fuse", os.O_RDWR | os.O_NONBLOCK)
            flags = MS_NOSUID | MS_NODEV | (MS_RDONLY if share["isReadOnly"] else 0)
            options = b"fd=%d,rootmode=40000,user_id=0,group_id=0,allow_other" % fd
            try:
                self.call_mount(b"vmctl-%d" % channel, target, b"fuse.vmctl", flags, options)
            except OSError:
                os.close(fd)
                raise
            self.mounts[channel] = Mount(fd, target)
            self.later(lambda: None)
        for name in share["guestLocal"]:
            place = os.path.join(target, name.encode())
            if not os.path.ismount(place):
                os.makedirs("/var/lib/vmctl/local", exist_ok=True)
                for folder in (place, b"/var/lib/vmctl/local" + place):
                    self.make_folder(folder)
                self.call_mount(b"/var/lib/vmctl/local" + place, place, None, MS_BIND, None)


def start_helper(port):
    global _thread, ctypes, errno, json, pwd, select, time
    import _thread, ctypes, errno, json, pwd, select, time

    os.makedirs(os.path.dirname(ADDRESS), 0o700, exist_ok=True)
    if os.path.exists(ADDRESS):
        os.unlink(ADDRESS)
    listener = _socket.socket(_socket.AF_UNIX)
    listener.bind(ADDRESS)
    listener.listen(8)
    helper = Helper(listener, port)
    if os.fork() != 0:
        return listener.close()
    os.setsid()
    os.chdir("/")
    for fd in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), fd)
    # The shares of a helper that was killed are dead, and in the way.
    with open("/proc/self/mountinfo", "rb") as table:
        for line in reversed([line for line in table if b" - fuse.vmctl " in line]):
            helper.libc.umount2(line.split()[4].decode("unicode_escape").encode("latin1"), MNT_DETACH)
    try:
        with open("/proc/self/oom_score_adj", "wb", 0) as score:
            score.write(b"-1000")
    except OSError:
        pass  # It is a help when memory runs out, and no more.
    helper.run()


link = _socket.socket(_socket.AF_UNIX)
if sys.argv[1:]:
    sys.exit(link.connect_ex(ADDRESS) and start_helper(sys.argv[1]))
if link.connect_ex(ADDRESS) != 0:
    start_helper(None)
    link = _socket.socket(_socket.AF_UNIX)
    link.connect(ADDRESS)
link.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, (0).to_bytes(4, "little") + (1).to_bytes(4, "little"))])
link.recv(1)
