# shellcheck shell=bash disable=SC2154,SC2034
# An agent from its makers' script, which gets a home of its own. vmctl sets $agent_url, $agent_folder and $agent_program.

# install_in HOME [VERSION]: prints the version that it has installed.
install_in() {
  local said
  [[ -f $scratch/installer ]] || download "$agent_url" "$scratch/installer"
  mkdir -p "$1"
  HOME=$1 sh "$scratch/installer" "${@:2}" >&2
  said=$(HOME=$1 "$1/$agent_folder/$agent_program" "${check[@]}") || give_up broken "${2-?}"
  grep -oEm 1 '[0-9]+(\.[0-9]+)+(-[0-9A-Za-z.]+)?' <<<"$said" | sed -n 1p
}

# Only installing it shows which version is the newest.
resolve() { if [[ $wanted ]]; then echo "$wanted"; else install_in "$scratch/trial"; fi }

unpack() {
  local got
  got=$(install_in "$folder/home" ${wanted:+"$wanted"})
  [[ $got == "$version" ]] || give_up unavailable "$version"
  # The script may have put programs that the agent needs beside it.
  program=$agent_program
  # shellcheck disable=SC2016
  printf '#!/bin/sh\nPATH=$PATH:%q exec %q "$@"\n' "$folder/home/$agent_folder" "$folder/home/$agent_folder/$program" |
    put "$folder/$program" 755
}
