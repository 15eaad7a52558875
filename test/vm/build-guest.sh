#!/bin/sh
# Builds disk.qcow2 in the current folder: Debian with cloud-init and a boot loader, as a cloud image has them.
# It must be root, if only in a user namespace. Its arguments are the suite and the mirror.
set -eu
packages=linux-image-cloud-amd64,tiny-initramfs,systemd-sysv,udev,openssh-server,sudo,cloud-init,cloud-guest-utils
packages=$packages,e2fsprogs,fdisk,iproute2,procps,ca-certificates,git,tmux,ncurses-term,curl,python3,proxychains4

mmdebstrap --quiet --mode=unshare --variant=apt --include="$packages" \
  --dpkgopt='force-unsafe-io' --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/man/*' \
  --dpkgopt='path-exclude=/usr/share/locale/*' \
  --customize-hook='chroot "$1" sh -c "mktirfs -o /boot/small -m no -M no --include-modules=virtio_pci,virtio_blk,ext4 \$(ls /lib/modules)"' \
  "$1" root "$2"

# Nothing in the guest calls out by itself: it knows no mirror and no name server.
: >root/etc/apt/sources.list
rm -f root/etc/resolv.conf root/etc/ssh/ssh_host_* root/etc/apt/apt.conf.d/99mmdebstrap
: >root/etc/resolv.conf
: >root/etc/machine-id
echo guest >root/etc/hostname
echo '/dev/vda2 / ext4 defaults 0 0' >root/etc/fstab
printf '[Match]\nType=ether\n[Network]\nDHCP=ipv4\nLinkLocalAddressing=no\nIPv6AcceptRA=no\n' >root/etc/systemd/network/80-dhcp.network
cat >root/etc/cloud/cloud.cfg.d/90-guest.cfg <<END
datasource_list: [NoCloud]
network: {config: disabled}
apt: {preserve_sources_list: true}
ssh_genkeytypes: [ed25519]
cloud_init_modules: [bootcmd, write-files, growpart, resizefs, set_hostname, update_etc_hosts, users-groups, ssh]
cloud_config_modules: []
cloud_final_modules: [runcmd, package-update-upgrade-install, write-files-deferred, scripts-user]
END

# Under emulation each unit costs a good part of a second, and each stage of cloud-init several.
systemctl --quiet --root=root enable systemd-networkd.service
for unit in cloud-init-local.service cloud-config.service cloud-init-hotplugd.socket getty.target getty-static.service \
  serial-getty@.service timers.target apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_all.timer \
  fstrim.timer e2scrub_reap.service systemd-pstore.service systemd-journal-flush.service systemd-update-utmp.service \
  systemd-update-utmp-runlevel.service systemd-binfmt.service proc-sys-fs-binfmt_misc.automount dev-hugepages.mount \
  dev-mqueue.mount sys-kernel-debug.mount sys-kernel-tracing.mount sys-kernel-config.mount modprobe@drm.service \
  modprobe@efi_pstore.service modprobe@dm_mod.service modprobe@loop.service modprobe@configfs.service \
  systemd-firstboot.service systemd-sysusers.service ldconfig.service systemd-journal-catalog-update.service \
  systemd-network-generator.service networking.service ifupdown-pre.service; do
  ln -sf /dev/null "root/etc/systemd/system/$unit"
done

mkdir boot
mv root/boot/vmlinuz-* boot/linux
mv root/boot/small boot/initrd
rm -rf root/boot/*
cat >boot/syslinux.cfg <<END
default linux
label linux
kernel linux
append initrd=initrd root=/dev/vda2 rootfstype=ext4 rw console=ttyS0 quiet mitigations=off no_timer_check cryptomgr.notests
END

truncate -s 1100M disk.raw
printf 'start=1M,size=31M,type=e,bootable\nstart=32M,type=83\n' | sfdisk --quiet disk.raw
dd if=/usr/lib/syslinux/mbr/mbr.bin of=disk.raw conv=notrunc status=none
mformat -i disk.raw@@1M -T 63488 -h 16 -s 32 -H 2048 ::
mcopy -i disk.raw@@1M boot/* ::
syslinux --install --offset 1048576 disk.raw
mke2fs -q -t ext4 -E offset=33554432 -d root disk.raw 1068M
qemu-img convert -O qcow2 disk.raw disk.qcow2
rm -rf root boot disk.raw
