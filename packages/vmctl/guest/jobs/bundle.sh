# shellcheck shell=bash disable=SC2154,SC1091
# bundle NAME STAMP VERSION...: runs $bundle_text for each version, and records that all went well.
bundle_name=$1 bundle_stamp=$2
shift 2

if ((EUID == 0)); then
  begin root
else
  begin bundles
  furnish
  . "$state/env"
  add_to_path() { printf 'vmctl_first %s\n' "${1@Q}" >>"$scratch/.paths"; }
  set_variable() { printf 'export %s=%s\n' "$1" "${2@Q}" >>"$scratch/.paths"; }
fi

# Another vmctl may have done it while this one waited.
if [[ $(cat "$state/done/$bundle_name" 2>/dev/null) == "$bundle_stamp" ]]; then exit; fi

for bundle_version; do
  (
    # A server that the bundle starts must not keep the lock.
    exec 9>&-
    set -- ${bundle_version:+"$bundle_version"}
    eval "$bundle_text"
  )
done

if [[ -f $scratch/.paths ]]; then put "$state/env.d/$bundle_name" <"$scratch/.paths"; fi
sync -f "$state"
put "$state/done/$bundle_name" <<<"$bundle_stamp"
