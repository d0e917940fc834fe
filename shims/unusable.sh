#!/bin/sh
# Stands for each tool in the spare placeholder home.
printf 'cudaenv: %s\n' "${CUDAENV_ERROR:-this build was set up while its CUDA could not be used}" >&2
echo "  hint: run \`cudaenv version\` in the project, then set the build up again" >&2
exit 1
