# shellcheck shell=bash disable=SC2154
# Gives the agents the newest Node with long-term support. Installed versions keep the one that they came with.
update_node() (
  unset unfinished
  begin node
  version=$(node_version "")
  install_node "$version" "$state/node/$version"
  ln -s "$version" "$scratch/current"
  mv -T "$scratch/current" "$state/node/current"
)
