# shellcheck shell=bash
# needs: apt:golang-go apt:ca-certificates
# check: go version
add_to_path "$HOME/go/bin"
