# How every library and program of the project is built.
include(CheckCXXSourceCompiles)

# Start-up is most of what the programs do, so small code is fast code, and it compiles sooner.
string(REPLACE "-O3" "-Os" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_MSVC_RUNTIME_LIBRARY "MultiThreaded$<$<CONFIG:Debug>:Debug>")

# Each library is compiled as one file, which saves most of a whole build's time. So the private
# names of a library's files must differ.
option(CMAKE_UNITY_BUILD "Compile each library as one file" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

add_library(cudaenv_options INTERFACE)
target_include_directories(cudaenv_options INTERFACE "${PROJECT_SOURCE_DIR}/src")
if(MSVC)
  target_compile_options(cudaenv_options INTERFACE /W3 /utf-8 /permissive- /Zc:preprocessor /bigobj)
else()
  target_compile_options(cudaenv_options INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -ffunction-sections -fdata-sections
    $<$<BOOL:${CUDAENV_WERROR}>:-Werror> $<$<BOOL:${MINGW}>:-Wa,-mbig-obj>
    # GCC 12 reports overlapping copies inside std::string that cannot happen (GCC bug 105329).
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    # Clang blames the caller for a deprecated function inside libstdc++ 12's std::stable_sort.
    $<$<CXX_COMPILER_ID:Clang>:-Wno-deprecated-declarations>)

  if(CUDAENV_SANITIZE)
    set(CUDAENV_STATIC OFF CACHE INTERNAL "The sanitizers cannot be linked statically")
    target_compile_options(cudaenv_options INTERFACE -fsanitize=address,undefined
      -fno-sanitize-recover=all $<$<CXX_COMPILER_ID:Clang>:-fsanitize=fuzzer-no-link>)
    target_link_options(cudaenv_options INTERFACE -fsanitize=address,undefined)
  endif()
  set(CMAKE_REQUIRED_LINK_OPTIONS -static)
  check_cxx_source_compiles("#include <string>\nint main() { return std::stoi(\"0\"); }" CUDAENV_STATIC)
  unset(CMAKE_REQUIRED_LINK_OPTIONS)
  if(NOT CUDAENV_STATIC AND NOT CUDAENV_SANITIZE)
    message(WARNING "Linking dynamically, which makes each call of a shim slower. Install the static "
                    "C and C++ libraries (glibc-static, libstdc++-static) to avoid it.")
  endif()
  target_link_options(cudaenv_options INTERFACE -Wl,--gc-sections $<$<CONFIG:Release>:-s>
    $<$<BOOL:${CUDAENV_STATIC}>:-static>)
endif()

# The end of the name of a source file that is for another system.
if(WIN32)
  set(CUDAENV_FOREIGN "_posix")
else()
  set(CUDAENV_FOREIGN "_windows")
endif()

# One library from a directory under src/.
function(cudaenv_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "(${CUDAENV_FOREIGN}|/main|/sha256_.*|/decompress_.*)\\.cpp$")
  add_library(cudaenv_${name} STATIC ${sources})
  target_link_libraries(cudaenv_${name} PUBLIC cudaenv_options ${ARGN})
endfunction()

# A program that is installed to `directory`. The build tree has the same shape as the installed
# one, because the programs find each other by relative paths.
function(cudaenv_program name directory)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/${directory}>")
  install(TARGETS ${name} RUNTIME DESTINATION "${directory}")
endfunction()
