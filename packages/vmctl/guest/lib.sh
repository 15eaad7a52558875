# shellcheck shell=bash disable=SC2154
# Stands before every job. vmctl-bundle(5) lists what bundles may rely on.
set -euo pipefail
shopt -s nullglob inherit_errexit
umask 022
export LC_ALL=C.UTF-8 DEBIAN_FRONTEND=noninteractive GIT_TERMINAL_PROMPT=0

# Root runs nothing that the user could have written.
export PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
if ((EUID == 0)); then state=/var/lib/vmctl HOME=/root; else state=$HOME/.vmctl; fi
cd /

# Tells vmctl a fact. Standard error reaches it even from inside a command substitution.
report() { printf '\n@vmctl %s\n' "$*" >&2; }

# Ends the job for a reason that vmctl has a sentence for.
give_up() {
  report problem "$@"
  exit 1
}

# Some tools leave folders that their owner may not change.
wipe() { rm -rf "$@" 2>/dev/null || { chmod -Rf u+rwX "$@" || true; rm -rf "$@"; }; }

# Waits for other jobs of the same name, and gives this one an empty $scratch, even after one that was killed.
begin() {
  mkdir -p "$state/work"
  exec 9>"$state/work/$1.lock"
  flock -n 9 || { report waiting && flock 9; }
  scratch=$state/work/$1
  wipe "$scratch"
  mkdir "$scratch"
  trap 'cd / && wipe "$scratch" ${unfinished:+"$unfinished"}' EXIT
  cd "$scratch"
  # Caches and logs stay out of the machine: they are large, and may quote a proxy's login.
  export TMPDIR=$scratch npm_config_cache=$scratch/npm PIP_NO_CACHE_DIR=1
}

# put FILE [MODE]: replaces a file by the standard input, in one step that survives a crash.
put() {
  local new
  mkdir -p "${1%/*}"
  new=$(mktemp "${1%/*}/.new.XXXXXX")
  cat >"$new"
  chmod "${2:-644}" "$new"
  sync "$new"
  mv -T "$new" "$1"
}

# download URL FILE [SHA256]
download() {
  curl --fail --silent --show-error --location --globoff --proto-redir '=https,http' --retry 2 \
    --connect-timeout 20 --speed-limit 1 --speed-time 120 --output "$2" --url "$1"
  if (($# > 2)) && [[ $(sha256sum <"$2") != "$3  -" ]]; then give_up checksum "${1%%\?*}"; fi
}

github() { printf '%s/%s\n' "${VMCTL_GITHUB_MIRROR:-https://github.com}" "$1"; }

# newest WANTED: of the versions on the standard input, the highest that is WANTED or starts with "WANTED.".
newest() {
  awk -v wanted="$1" '$0 "" == wanted "" { exact = 1 }
    /^[0-9]+(\.[0-9]+)*$/ && (wanted == "" || index($0, wanted ".") == 1) { found[++count] = $0 }
    END { if (exact) print wanted; else for (at = 1; at <= count; at++) print found[at] }' |
    sort -V | tail -n 1 | grep . || give_up unavailable "$1"
}

# newest_tag OWNER/NAME PREFIX WANTED
newest_tag() {
  local tags
  tags=$(git ls-remote --tags --refs "$(github "$1.git")" "$2*")
  awk -v skip="refs/tags/$2" '{ print substr($2, length(skip) + 1) }' <<<"$tags" | newest "$3"
}

# node_version WANTED: without WANTED, the newest with long-term support.
node_version() {
  download "$(node_mirror)/index.tab" "$scratch/index.tab"
  awk -v any="$1" 'NR > 1 && (any != "" || $10 != "-") { print substr($1, 2) }' "$scratch/index.tab" | newest "$1"
}

node_mirror() { printf '%s\n' "${NVM_NODEJS_ORG_MIRROR:-${NODEJS_ORG_MIRROR:-https://nodejs.org/dist}}"; }

# install_node VERSION FOLDER
install_node() {
  local name sum
  if [[ -x $2/bin/node ]]; then return; fi
  name=node-v$1-linux-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
  download "$(node_mirror)/v$1/SHASUMS256.txt" "$scratch/sums"
  sum=$(awk -v file="$name.tar.gz" '$2 == file { print $1 }' "$scratch/sums")
  [[ $sum ]] || give_up unavailable "$1"
  download "$(node_mirror)/v$1/$name.tar.gz" "$scratch/node.tar.gz" "$sum"
  tar -xzf "$scratch/node.tar.gz" -C "$scratch"
  "$scratch/$name/bin/node" --version >&2 || give_up broken "$1"
  mkdir -p "${2%/*}"
  sync -f "$scratch"
  mv -T "$scratch/$name" "$2"
}

# npm and pip carry lists of authorities of their own, which lack those that the machine has been given.
if [[ -f /etc/ssl/certs/ca-certificates.crt ]]; then
  export NODE_EXTRA_CA_CERTS=${NODE_EXTRA_CA_CERTS:-/etc/ssl/certs/ca-certificates.crt}
  export PIP_CERT=${PIP_CERT:-/etc/ssl/certs/ca-certificates.crt}
fi
export npm_config_update_notifier=false npm_config_fund=false npm_config_audit=false
export npm_config_fetch_retry_mintimeout=1000 npm_config_fetch_retry_maxtimeout=5000

# npm_version PACKAGE WANTED
npm_version() {
  local found
  if [[ $2 ]]; then
    found=$(npm view --json "$1" versions)
    tr -d ' ",[]' <<<"$found" | newest "$2"
  else
    npm view "$1@latest" version
  fi
}

# npm_install PACKAGE VERSION FOLDER. npm checks each archive against the registry's sum.
npm_install() {
  # Newer releases of npm run only the install scripts that are named, and older ones ignore the variable.
  npm_config_allow_scripts=$1 npm install --global --prefix "$3" "$1@$2" >&2
}
