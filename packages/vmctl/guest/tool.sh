# shellcheck shell=bash disable=SC2154
# The bundle of a pinned tool. vmctl sets $tool_name, $tool_url, $tool_sha256, $tool_packing and $tool_path.
download "$tool_url" archive "$tool_sha256"

# The one member that has the given path, at any depth.
member() {
  awk -v path="$tool_path" '$0 == path || substr($0, length($0) - length(path)) == "/" path { found = $0; count++ }
    END { if (count != 1) exit 1; print found }' || give_up no-member "$tool_path"
}

case $tool_packing in
tar)
  name=$(tar -tf archive | member)
  tar -xOf archive -- "$name" >program
  ;;
zip)
  name=$(unzip -Z1 archive | member)
  unzip -p archive "$name" >program
  ;;
gz) gzip -dc archive >program ;;
*) mv archive program ;;
esac
# A link in an archive has no contents.
[[ -s program ]] || give_up no-member "$tool_path"
put "$state/bin/$tool_name" 755 <program
