# shellcheck shell=sh disable=SC1091
# vmctl writes this file. `launch TYPE LABEL [ARG...]` becomes the selected version of an agent, and starts no
# other process on the way. Its record in running/ keeps that version from being pruned.
vmctl_home=$HOME/.vmctl
read -r vmctl_version _ <"$vmctl_home/agents/$1/selected"
vmctl_folder=$vmctl_home/agents/$1/versions/$vmctl_version
[ -f "$vmctl_folder/ready" ] || exit 213
read -r vmctl_program <"$vmctl_folder/ready"

# The time of its start tells this process from a later one with the same number.
read -r _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ vmctl_start _ </proc/$$/stat
printf '%s\n' "$vmctl_start" "$1" "$vmctl_version" "$2" "$PWD" >"$vmctl_home/running/$$"

. "$vmctl_home/env"
shift 2
exec "$vmctl_folder/$vmctl_program" "$@"
