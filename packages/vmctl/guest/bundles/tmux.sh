# shellcheck shell=bash
# needs: apt:tmux apt:ncurses-term
# check: tmux -V
