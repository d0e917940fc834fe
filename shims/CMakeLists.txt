cudaenv_program(shim libexec/cudaenv main.cpp arena.cpp)
target_link_libraries(shim PRIVATE cudaenv_core)
