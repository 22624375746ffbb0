# editgauge lists the words itself, and exits with 1 where a file would do as well.
_editgauge() {
  local words
  COMPREPLY=()
  if ! words=$("${1/#\~/$HOME}" completion --line "${COMP_LINE:0:COMP_POINT}" 2> /dev/null); then
    [ -n "$words" ] || return 0
    compopt -o filenames 2> /dev/null
    mapfile -t COMPREPLY < <(compgen -f -- "$2")
  fi
  COMPREPLY+=($words)
}
complete -o default -F _editgauge editgauge
