# The files that are installed beside the programs, each in its conventional place.
install(FILES completions/cudaenv.bash DESTINATION share/bash-completion/completions RENAME cudaenv)
install(FILES completions/_cudaenv DESTINATION share/zsh/site-functions)
install(FILES completions/cudaenv.fish DESTINATION share/fish/vendor_completions.d)
install(FILES completions/cudaenv.ps1 src/shell/scripts/invoke.ps1 cmake/cudaenv.cmake
  DESTINATION share/cudaenv)
