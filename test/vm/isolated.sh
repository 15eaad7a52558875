#!/bin/sh
# Runs a command in a network namespace of its own, from which no packet can leave. There 198.51.100.0/24 stands
# for the world outside: the host can listen at these addresses, but no interface has them. A test may be the name server.
set -eu
[ "$(id -u)" = 0 ] && as_root= || as_root='--map-current-user --keep-caps'
# shellcheck disable=SC2016,SC2086
exec unshare --net --mount $as_root sh -ec '
  PATH=$PATH:/usr/sbin:/sbin
  ip link set lo up
  ip address add 192.0.2.1/32 dev lo
  ip route add local 198.51.100.0/24 dev lo
  echo 0 > /proc/sys/net/ipv4/ip_unprivileged_port_start
  resolver=$(mktemp)
  echo nameserver 127.0.0.53 > "$resolver"
  chmod 644 "$resolver"
  mount --bind "$resolver" /etc/resolv.conf
  rm "$resolver"
  exec setpriv --ambient-caps=-all --inh-caps=-all env PADDOCK_VM_TESTS=all "$@"' sh "$@"
