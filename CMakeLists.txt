cmake_minimum_required(VERSION 3.18)

file(STRINGS include/wayfare.h version_line REGEX "^#define WF_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
project(wayfare VERSION ${version} LANGUAGES C DESCRIPTION "Tours, vehicle routes and assignment")

option(WAYFARE_TESTS "Build the C tests (needs cmocka)" OFF)
option(WAYFARE_PYTHON "Offer the Python extension, as the target wayfare_python" OFF)
option(WAYFARE_MPI "Let the command train under mpirun, where MPI is found" ON)
option(WAYFARE_CUDA "Build the CUDA back end (needs nvcc and cuBLAS)" OFF)
option(WAYFARE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
# Without errno and traps, roots and rounding vectorise; without contraction costs agree on every
# CPU.
add_compile_options(-Wall -Wextra -Wshadow -fno-math-errno -fno-trapping-math -ffp-contract=off)

include(CheckIPOSupported)
if(WAYFARE_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
else()
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
endif()

include(GNUInstallDirs)
include(cmake/require_library.cmake)
find_package(Threads REQUIRED)
require_library(JANSSON jansson jansson.h libjansson-dev)
require_library(QHULL qhull_r libqhull_r/libqhull_r.h libqhull-dev)
# Only the header is needed here: the library is loaded when a proof first needs it.
require_library(CLP Clp coin/Clp_C_Interface.h coinor-libclp-dev)
if(WAYFARE_TESTS)
  require_library(CMOCKA cmocka cmocka.h libcmocka-dev)
endif()
if(WAYFARE_PYTHON)
  find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module NumPy)
  if(NOT Python_Development.Module_FOUND)
    list(APPEND missing_packages python3-dev)
  elseif(NOT Python_NumPy_FOUND)
    list(APPEND missing_packages python3-numpy)
  endif()
endif()
stop_if_packages_are_missing()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
set(WAYFARE_WIDEST avx512 CACHE STRING "The widest kernels to choose at run time: avx512 or avx2")
if(WAYFARE_WIDEST STREQUAL avx2)
  add_compile_definitions(WF_NO_AVX512)
endif()
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(src/assign/kernels_avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi")
  set_source_files_properties(src/assign/kernels_avx512.c PROPERTIES
    COMPILE_OPTIONS "-mavx512f;-mavx512dq;-mbmi")
endif()
include(cmake/networks.cmake)
include_directories(include src)
include_directories(SYSTEM ${JANSSON_INCLUDE_DIR} ${QHULL_INCLUDE_DIR} ${CLP_INCLUDE_DIR})
set(dependencies Threads::Threads m ${CMAKE_DL_LIBS} ${JANSSON_LIBRARY} ${QHULL_LIBRARY})

add_library(wayfare_objects OBJECT ${library_sources})

# The archive holds plain machine code, since link-time bytecode suits one compiler version only.
if(CMAKE_BUILD_TYPE STREQUAL Release AND CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE)
  add_library(wayfare_static STATIC ${library_sources})
else()
  add_library(wayfare_static STATIC $<TARGET_OBJECTS:wayfare_objects>)
endif()
target_link_libraries(wayfare_static PUBLIC ${dependencies})
set_target_properties(wayfare_static PROPERTIES
  OUTPUT_NAME wayfare EXPORT_NAME static INTERPROCEDURAL_OPTIMIZATION_RELEASE OFF)

add_library(wayfare_shared SHARED $<TARGET_OBJECTS:wayfare_objects>)
target_link_libraries(wayfare_shared PRIVATE ${dependencies})
set_target_properties(wayfare_shared PROPERTIES
  OUTPUT_NAME wayfare EXPORT_NAME wayfare VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

# Each shared library delays the command's start. The C library stays shared all the same: iconv
# loads modules that must match its version.
find_library(JANSSON_ARCHIVE NAMES libjansson.a jansson)
find_library(QHULL_ARCHIVE NAMES libqhullstatic_r.a qhull_r)
add_executable(wayfare ${command_sources} $<TARGET_OBJECTS:wayfare_objects>)
target_link_libraries(wayfare PRIVATE
  ${JANSSON_ARCHIVE} ${QHULL_ARCHIVE} Threads::Threads m ${CMAKE_DL_LIBS})

include(cmake/mpi.cmake)
include(cmake/install.cmake)
if(WAYFARE_PYTHON)
  include(cmake/python.cmake)
endif()

if(WAYFARE_TESTS)
  enable_testing()
  file(GLOB test_sources CONFIGURE_DEPENDS tests/test_*.c)
  foreach(source ${test_sources})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${name} ${source})
    target_include_directories(${name} SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIR})
    target_link_libraries(${name} PRIVATE wayfare_static ${CMOCKA_LIBRARY})
    add_test(NAME ${name} COMMAND ${name})
  endforeach()
  set_tests_properties(test_policy_reference test_pointer_reference
    PROPERTIES WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  # Finite differences need the networks in doubles; these objects take the place of the library's.
  file(GLOB networks CONFIGURE_DEPENDS src/nn/*.c src/policy/*.c)
  target_sources(test_nn_gradients PRIVATE
    ${networks} src/nn/cpu/baseline.c src/train/losses.c src/train/supervised.c)
  target_compile_definitions(test_nn_gradients PRIVATE WF_NN_DOUBLES)
  target_compile_options(test_nn_gradients PRIVATE -Wno-psabi)
endif()
include(cmake/cuda.cmake)
