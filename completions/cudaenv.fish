# Completion for fish. The program says what may follow; file names are the fallback.
function _cudaenv_complete
    set -l current (commandline -ct)
    command cudaenv completions "=$current" (commandline -opc)[2..-1] 2>/dev/null | string match -r '.+'
    or __fish_complete_path "$current"
end
complete -c cudaenv -e
complete -c cudaenv -f -a '(_cudaenv_complete)'
