# shellcheck shell=bash disable=SC2154
# select TYPE COMMAND VERSION: an empty VERSION means the previous one. vmctl sets $agent_exports.
# One line of one file names both versions, so that they change together.
folder=$state/agents/$1
begin "agent-$1"

current='' previous=''
if [[ -f $folder/selected ]]; then read -r current previous <"$folder/selected"; fi
version=${3:-$previous}
[[ $version && -f $folder/versions/$version/ready ]] || give_up no-previous

furnish
# shellcheck disable=SC2016
printf '#!/bin/sh\n%s\nexec sh "$HOME/.vmctl/launch" %s %s "$@"\n' "$agent_exports" "$1" "$2" | put "$state/bin/$2" 755
if [[ $version != "$current" ]]; then put "$folder/selected" <<<"$version $current"; fi
report selected "$version" "$current"
