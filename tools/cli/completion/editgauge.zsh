#compdef editgauge
# editgauge lists the words itself, and exits with 1 where a file would do as well.
_editgauge() {
  local found
  found=$(${~words[1]} completion --line "${(j: :)words[1,CURRENT-1]} $PREFIX" 2> /dev/null) || _files
  compadd -- ${(f)found}
}
if [[ $funcstack[1] == _editgauge ]]; then _editgauge; else compdef _editgauge editgauge; fi
