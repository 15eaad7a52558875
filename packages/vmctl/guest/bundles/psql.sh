# shellcheck shell=bash
# needs: apt:postgresql-client
# check: psql --version
