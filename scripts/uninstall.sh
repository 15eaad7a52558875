#!/bin/sh
# Removes what `make install` listed below a prefix. Forks, snapshots and settings stay.
set -eu
prefix=$1
list=$prefix/lib/paddock/installed

if [ ! -f "$list" ]; then
  echo "nothing is installed in $prefix" >&2
  exit 0
fi
while IFS= read -r path; do rm -f "$prefix/$path"; done <"$list"
rm -r "$prefix/lib/paddock"
