# Third-party libraries: the system's where present, else a pinned release. All are used as headers
# only, so that the manager links statically whatever the system ships.
include(FetchContent)

function(cudaenv_header_library name header repository tag)
  if(CMAKE_CROSSCOMPILING)
    set(host_paths PATHS /usr/include)
  endif()
  find_path(CUDAENV_${name}_INCLUDE "${header}" ${host_paths})
  set(directory "${CUDAENV_${name}_INCLUDE}")
  if(directory AND CMAKE_CROSSCOMPILING)
    # The host's C headers, which lie beside the library's, would break a cross compiler.
    string(REGEX REPLACE "/.*" "" top "${header}")
    set(links "${PROJECT_BINARY_DIR}/host-headers")
    file(MAKE_DIRECTORY "${links}")
    foreach(entry ${top} ${ARGN})
      file(CREATE_LINK "${directory}/${entry}" "${links}/${entry}" SYMBOLIC)
    endforeach()
    set(directory "${links}")
  endif()
  if(NOT directory)
    # SOURCE_SUBDIR names a directory that does not exist, so the library's own build is not run.
    FetchContent_Declare(${name} GIT_REPOSITORY "https://github.com/${repository}.git"
      GIT_TAG ${tag} GIT_SHALLOW ON SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(${name})
    set(directory "${${name}_SOURCE_DIR}/include" "${${name}_SOURCE_DIR}/single_include")
  endif()
  add_library(third_party_${name} INTERFACE)
  target_include_directories(third_party_${name} SYSTEM INTERFACE ${directory})
endfunction()

cudaenv_header_library(cxxopts cxxopts.hpp jarro2783/cxxopts v3.1.1)
cudaenv_header_library(json nlohmann/json.hpp nlohmann/json v3.11.2)
cudaenv_header_library(spdlog spdlog/spdlog.h gabime/spdlog v1.12.0 fmt)
cudaenv_header_library(toml toml++/toml.h marzer/tomlplusplus v3.3.0)
target_compile_definitions(third_party_toml INTERFACE TOML_HEADER_ONLY=0)
target_compile_definitions(third_party_spdlog INTERFACE FMT_HEADER_ONLY)
# Distributions take spdlog's own copy of fmt out.
if(CUDAENV_spdlog_INCLUDE AND NOT EXISTS "${CUDAENV_spdlog_INCLUDE}/spdlog/fmt/bundled")
  target_compile_definitions(third_party_spdlog INTERFACE SPDLOG_FMT_EXTERNAL)
endif()

find_package(Threads REQUIRED)

# CUDAENV_SHA256 names the file in src/platform that computes checksums.
add_library(third_party_crypto INTERFACE)
set(OPENSSL_USE_STATIC_LIBS ${CUDAENV_STATIC})
if(NOT WIN32 AND NOT CMAKE_CROSSCOMPILING)
  find_package(OpenSSL QUIET COMPONENTS Crypto)
endif()
if(WIN32)
  target_link_libraries(third_party_crypto INTERFACE bcrypt)
  set(CUDAENV_SHA256 windows)
elseif(OpenSSL_FOUND AND (NOT CUDAENV_STATIC OR OPENSSL_CRYPTO_LIBRARY MATCHES "\\.a$"))
  target_link_libraries(third_party_crypto INTERFACE OpenSSL::Crypto)
  set(CUDAENV_SHA256 libcrypto)
else()
  set(CUDAENV_SHA256 coreutils)
endif()
