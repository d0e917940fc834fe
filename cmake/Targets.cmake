# How every library and program of the project is built.
include(CheckCXXSourceCompiles)

# Optimising further only makes the programs larger, and start-up is most of what they do.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_library(cudaenv_options INTERFACE)
target_include_directories(cudaenv_options INTERFACE "${PROJECT_SOURCE_DIR}/src")
target_compile_options(cudaenv_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wconversion -ffunction-sections -fdata-sections
  $<$<BOOL:${CUDAENV_WERROR}>:-Werror>
  # GCC 12 reports overlapping copies inside std::string that cannot happen (GCC bug 105329).
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
  # Clang blames the caller for a deprecated function inside libstdc++ 12's std::stable_sort.
  $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

set(CMAKE_REQUIRED_LINK_OPTIONS -static)
check_cxx_source_compiles("#include <string>\nint main() { return std::stoi(\"0\"); }" CUDAENV_STATIC)
unset(CMAKE_REQUIRED_LINK_OPTIONS)
if(NOT CUDAENV_STATIC)
  message(WARNING "Linking dynamically, which makes each call of a shim slower. "
                  "Install the static C and C++ libraries (glibc-static, libstdc++-static) to avoid it.")
endif()

# One library from a directory under src/. Files named for another system are left out.
function(cudaenv_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "(_windows|/main)\\.cpp$")
  add_library(cudaenv_${name} STATIC ${sources})
  target_link_libraries(cudaenv_${name} PUBLIC cudaenv_options ${ARGN})
endfunction()

# A program that is installed to `directory`. The build tree has the same shape as the installed
# one, because the programs find each other by relative paths.
function(cudaenv_program name directory)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/${directory}>")
  target_link_options(${name} PRIVATE -Wl,--gc-sections $<$<CONFIG:Release>:-s>
    $<$<BOOL:${CUDAENV_STATIC}>:-static>)
  install(TARGETS ${name} RUNTIME DESTINATION "${directory}")
endfunction()
