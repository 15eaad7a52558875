# shellcheck shell=bash disable=SC2154
# Stands before the jobs that give the user something to run. vmctl sets $env_text and $launch_text.
furnish() {
  # shellcheck disable=SC2016
  local line='[ -f "$HOME/.vmctl/env" ] && . "$HOME/.vmctl/env"' file
  mkdir -p "$state/running" "$state/bin"
  put "$state/env" <<<"$env_text"
  put "$state/launch" <<<"$launch_text"
  for file in .profile .bashrc; do append_once "$HOME/$file" "$line"; done
  # Where this one exists, bash does not read .profile.
  if [[ -f $HOME/.bash_profile ]]; then append_once "$HOME/.bash_profile" "$line"; fi
}

append_once() { grep -qsxF "$2" "$1" || printf '\n%s\n' "$2" >>"$1"; }
