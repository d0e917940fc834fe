cmake_minimum_required(VERSION 3.18)
project(cudaenv VERSION 0.1.0 DESCRIPTION "Version manager for the CUDA toolkit" LANGUAGES CXX)

option(CUDAENV_TESTS "Build the unit tests" OFF)
option(CUDAENV_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

add_subdirectory(src)
add_subdirectory(shims)
if(CUDAENV_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
