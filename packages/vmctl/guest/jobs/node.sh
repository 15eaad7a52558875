# shellcheck shell=bash
update_node
furnish
