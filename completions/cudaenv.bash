# shellcheck shell=bash
# Completion for bash. The program says what may follow; file names are the fallback.
function _cudaenv_complete {
  mapfile -t COMPREPLY < <(command cudaenv completions "=${COMP_WORDS[COMP_CWORD]-}" \
    "${COMP_WORDS[@]:1:COMP_CWORD-1}" 2>/dev/null)
}
complete -o default -F _cudaenv_complete cudaenv
