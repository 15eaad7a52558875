# shellcheck shell=bash disable=SC2154,SC2034,SC1091
# prepare TYPE WANTED ARG...: installs a version beside the others, and runs it with the ARGs. Selecting it is a job
# of its own, so that a vmctl that is killed selects nothing, even where this job goes on without it.
# The agent's file in sources/ gives `resolve`, which prints the version, and `unpack`, which fills $folder and sets
# $program to a path in it.
wanted=$2 check=("${@:3}")
versions=$state/agents/$1/versions
begin "agent-$1"

for folder in "$versions"/*; do [[ -f $folder/ready ]] || wipe "$folder"; done

if [[ $wanted && -f $versions/$wanted/ready ]]; then version=$wanted; else version=$(resolve); fi
[[ $version =~ ^[0-9A-Za-z][0-9A-Za-z.+_-]*$ ]] || give_up unavailable "$wanted"
folder=$versions/$version

# With the PATH of a real run, but with none of the user's settings, and leaving none.
runs() (
  if [[ -f $state/env ]]; then . "$state/env"; fi
  mkdir -p "$scratch/home" && HOME=$scratch/home timeout 600 "$folder/$program" "${check[@]}" >&2 9>&-
)

# A copy that no longer runs may still be in use, so the new one gets a name of its own.
for ((copy = 2; ; copy++)); do
  [[ -f $folder/ready ]] || break
  program=$(<"$folder/ready")
  if runs; then
    report version "${folder##*/}"
    exit
  fi
  folder=$versions/$version~$copy
done

report fetching "$version"
unfinished=$folder
mkdir -p "$folder"
unpack
runs || give_up broken "$version"
sync -f "$folder"
put "$folder/ready" <<<"$program"
unfinished=
report version "${folder##*/}"
