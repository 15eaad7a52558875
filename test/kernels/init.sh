#!/bin/busybox sh
# The guest's first process. Its root is the host's, read-only, under a scratch disk that takes the writes.
/bin/busybox --install -s /bin
set -e
mkdir -p /dev /host /disk /new
mount -t devtmpfs dev /dev
for module in /modules/*; do insmod "$module" 2> /dev/null || true; done
mount -t 9p -o trans=virtio,version=9p2000.L,ro,cache=loose,msize=512000 host /host
mount -t ext4 /dev/vda /disk
mkdir /disk/upper /disk/work
mount -t overlay -o lowerdir=/host,upperdir=/disk/upper,workdir=/disk/work root /new

mount -t proc proc /new/proc
mount -t sysfs sys /new/sys
mount -t tmpfs run /new/run
mount --move /dev /new/dev
mkdir -p /new/dev/pts /new/dev/shm
mount -t devpts -o ptmxmode=666,gid=5,mode=620 pts /new/dev/pts
mount -t tmpfs shm /new/dev/shm
ln -s /proc/self/fd /new/dev/fd
ln -s fd/0 /new/dev/stdin
ln -s fd/1 /new/dev/stdout
ln -s fd/2 /new/dev/stderr
ip link set lo up
echo 1 > /new/proc/sys/kernel/yama/ptrace_scope

cp /job /bin/busybox /new/run
exec switch_root /new /bin/sh -c 'sh /run/job; echo "guest status $?"; /run/busybox poweroff -f'
