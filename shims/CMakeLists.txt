cudaenv_program(shim libexec/cudaenv main.cpp $<$<BOOL:${CUDAENV_STATIC}>:arena_posix.cpp>)
target_link_libraries(shim PRIVATE cudaenv_core)
