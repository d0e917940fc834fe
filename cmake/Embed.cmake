# Makes each file's bytes available to `target` as cudaenv::embedded::NAME, a std::string_view in
# "embedded/NAME.hpp". NAME is the file's name with `_` for every other character.
function(cudaenv_embed target)
  foreach(file IN LISTS ARGN)
    get_filename_component(path "${file}" ABSOLUTE)
    get_filename_component(name "${file}" NAME)
    string(MAKE_C_IDENTIFIER "${name}" name)
    string(REGEX REPLACE "^_" "" name "${name}")
    file(READ "${path}" bytes HEX)
    # Characters rather than a string, whose length some compilers limit.
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
    file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/embedded/${name}.hpp" @ONLY CONTENT
"#pragma once
#include <string_view>
namespace cudaenv::embedded {
inline constexpr char @name@_bytes[] = {@bytes@};
inline constexpr std::string_view @name@{@name@_bytes, sizeof @name@_bytes};
}
")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE "${PROJECT_BINARY_DIR}/generated")
endfunction()
