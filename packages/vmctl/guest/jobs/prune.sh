# shellcheck shell=bash disable=SC2154
# prune [FOLDER...]: removes those of the named folders that are unused, then lists the unused ones that remain.
# A folder is named as agents/TYPE/versions/VERSION or node/VERSION. Each is judged anew, under its lock.

is_running() {
  local record run
  for record in "$state"/running/*; do
    mapfile -t run <"$record" || continue
    if [[ -d /proc/${record##*/} && agents/${run[1]-}/versions/${run[2]-} == "$1" ]]; then return 0; fi
  done
  # An agent may have left a process behind.
  grep -qsF -f <(printf '%s\n' "$state/$1/") /proc/[0-9]*/cmdline /proc/[0-9]*/maps
}

is_used() {
  local link
  case $1 in
  agents/*) grep -qsxF "${1##*/}" <(tr ' ' '\n' <"$state/${1%/versions/*}/selected") && return 0 ;;
  node/*)
    for link in "$state"/node/current "$state"/agents/*/versions/*/node; do
      if [[ $link -ef $state/$1 ]]; then return 0; fi
    done
    ;;
  esac
  is_running "$1"
}

for path in "$state"/agents/*/versions/* "$state"/node/[0-9]*; do
  name=${path#"$state"/}
  job=node
  if [[ $name =~ ^agents/([^/]+) ]]; then job=agent-${BASH_REMATCH[1]}; fi
  exec 9>"$state/work/$job.lock"
  if ! flock -n 9 || is_used "$name"; then continue; fi
  if [[ " $* " == *" $name "* ]]; then
    rm -f "$path/ready" "$path/bin/node"
    wipe "$path"
    report removed "$name"
  else
    report unused "$name"
  fi
done
