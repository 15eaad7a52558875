#!/bin/sh
# npm runs this to build the commands when it installs from a git URL.
set -eu

# In global mode, npm's inner install moves the folder that the outer one is filling out of the way, links
# its temporary clone there, and then deletes the clone. Undoing that lets the outer install finish.
if [ -n "${_PACOTE_NO_PREPARE_:-}" ] && [ -n "${npm_config_global_prefix:-}" ]; then
  modules=$npm_config_global_prefix/lib/node_modules
  for moved in "$modules"/.paddock-*; do
    if [ -d "$moved" ] && [ -L "$modules/paddock" ] && [ "$(cd "$modules/paddock" && pwd -P)" = "$(pwd -P)" ]; then
      rm "$modules/paddock"
      mv "$moved" "$modules/paddock"
    fi
  done
fi

exec make build
