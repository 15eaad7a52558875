#!/bin/sh
# npm runs this to build the commands when it installs from a git URL.
set -eu

# In global mode, npm's inner install links its temporary clone into the place where the outer install is
# about to unpack the package, and then deletes the clone. A real folder there lets the outer one finish.
if [ -n "${_PACOTE_NO_PREPARE_:-}" ] && [ -n "${npm_config_global_prefix:-}" ]; then
  target=$npm_config_global_prefix/lib/node_modules/paddock
  if [ -L "$target" ] && [ "$(cd "$target" && pwd -P)" = "$(pwd -P)" ]; then
    rm "$target"
    mkdir "$target"
  fi
fi

exec make build
