# shellcheck shell=bash
# needs: apt:proxychains4
# check: command -v proxychains4
