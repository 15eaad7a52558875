#!/bin/sh
# The round trip on a scratch project, under a scratch HOME.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$scratch"' EXIT

mkdir -p "$scratch/bin" "$scratch/home/.ssh" "$scratch/home/proj"
for name in confine fsdiff fsfork snapshot; do ln -s "$checkout/packages/$name/dist/$name.cjs" "$scratch/bin/$name"; done
unset XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME
export HOME="$scratch/home" PATH="$scratch/bin:$PATH" PAGER=cat GIT_PAGER=cat

say() { printf '\n# %s\n' "$1"; }
show() {
  printf '$ %s\n' "$1"
  eval "$1"
}
fail() {
  echo "demo: $1" >&2
  exit 1
}

cd "$HOME/proj"
echo 'not a real key' >"$HOME/.ssh/id_ed25519"
echo 'console.log("helo");' >hello.js
cat >agent.sh <<'AGENT'
echo 'console.log("hello, world");' >hello.js
echo 'Greets the world.' >README
echo oops >"$1/proj/hello.js" || echo "agent: the write outside the fork was refused"
cat "$1/.ssh/id_ed25519" || echo "agent: the key cannot be read"
AGENT
git init -q
git add -A
git -c user.name=Demo -c user.email=demo@example.invalid commit -qm Start

say "A script stands in for an agent. It edits the project, then reaches for the source and for a key."
show "confine sh agent.sh ~"
grep -q helo hello.js || fail "the source was changed"

say "The source is as it was. The work is in the fork."
show "cat hello.js"
show "fsfork -l"
show "fsdiff ../proj.1"

say "Take the work, and let the fork go."
show "fsdiff ../proj.1 | git apply"
show "node hello.js"
show "fsfork --prune"
grep -q world hello.js || fail "the patch did not arrive"

say "Working in place needs a way back."
show "snapshot"
show "confine -d . rm -r hello.js README"
show "snapshot restore latest"
show "node hello.js"
