# shellcheck shell=bash disable=SC2154
# inventory [PACKAGE...]: what is installed and what runs. It takes no lock, so it never waits.
for stamp in /var/lib/vmctl/done/* "$state"/done/*; do report "done" "${stamp##*/}" "$(<"$stamp")"; done
if [[ -x $state/node/current/bin/node ]]; then report node; fi

for selection in "$state"/agents/*/selected; do
  folder=${selection%/*}
  read -r version previous <"$selection"
  if [[ -f $folder/versions/$version/ready ]]; then report agent "${folder##*/}" "$version" "$previous"; fi
done

for record in "$state"/running/*; do
  pid=${record##*/}
  if [[ ! -d /proc/$pid ]]; then
    rm -f "$record"
  elif { mapfile -t run <"$record" && read -r stat <"/proc/$pid/stat"; } 2>/dev/null; then
    read -ra fields <<<"${stat##*) }"
    if [[ ${fields[0]} != Z && ${fields[19]} == "${run[0]-}" ]]; then
      report running "$pid" "${run[1]}" "${run[2]}" "${run[3]}"$'\t'"${run[4]}"
    fi
  fi
done

if (($#)); then
  # It fails for a package that it has never heard of, and still lists the others.
  dpkg-query --show --showformat '@vmctl package ${Package} ${Version} ${db:Status-Status}\n' "$@" >&2 2>/dev/null || true
fi
