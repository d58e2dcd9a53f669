cmake_minimum_required(VERSION 3.18)
project(wayfare VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
# Without errno a square root is one instruction; without contraction costs agree on every CPU.
add_compile_options(-Wall -Wextra -Wshadow -fno-math-errno -ffp-contract=off)

find_package(Threads REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)

file(GLOB library_sources CONFIGURE_DEPENDS src/*/*.c)
add_library(wayfare_static STATIC ${library_sources})
target_include_directories(wayfare_static PUBLIC include src)
target_link_libraries(wayfare_static PUBLIC Threads::Threads m ${JANSSON_LIBRARY})

file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
if(command_sources)
  add_executable(wayfare ${command_sources})
  target_link_libraries(wayfare PRIVATE wayfare_static)
endif()
