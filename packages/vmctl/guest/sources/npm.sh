# shellcheck shell=bash disable=SC2154,SC2034
# An agent from npm. vmctl sets $agent_package and $agent_program.
resolve() { PATH=$state/node/current/bin:$PATH npm_version "$agent_package" "$wanted"; }

unpack() {
  local node script
  # A new version may need a newer Node. Where none can be had, the check by running decides.
  # It is a job of its own, since a failure inside a condition would not stop it.
  update_node &
  wait $! || report old-node
  node=$(readlink -f "$state/node/current")
  ln -s "$node" "$folder/node"
  PATH=$node/bin:$PATH npm_install "$agent_package" "$version" "$folder"
  program=bin/$agent_program
  script=$(readlink -f "$folder/$program")
  # The project's Node comes first on PATH, for the agent's commands, so the agent itself names its own.
  if [[ -f $script ]] && cmp -sn 2 "$script" <(echo '#!'); then
    sed -Ei "1s,^#! ?[^ ]*/env( -S)? +node,#!/usr/bin/env -S $node/bin/node," "$script"
  fi
}
