# The CUDA back end, as a module that the library loads on request, and the tests' emulation of it.
if(WAYFARE_CUDA)
  set(WAYFARE_CUDA_ARCHITECTURE sm_90 CACHE STRING "nvcc's -arch, such as sm_80 or native")
  find_program(NVCC nvcc PATHS /usr/local/cuda/bin REQUIRED)
  get_filename_component(toolkit ${NVCC} REALPATH)
  get_filename_component(toolkit ${toolkit}/../.. ABSOLUTE)
  set(cuda_module ${PROJECT_BINARY_DIR}/libwayfare_cuda.so)
  file(GLOB cuda_sources CONFIGURE_DEPENDS src/nn/cuda/* src/nn/*.h)
  # One call of nvcc takes less time than CMake needs to examine it.
  add_custom_command(OUTPUT ${cuda_module} DEPENDS ${cuda_sources} include/wayfare.h
    COMMAND ${NVCC} -std=c++20 -O2 -lineinfo -arch=${WAYFARE_CUDA_ARCHITECTURE} -shared
      -Xcompiler=-fPIC,-fvisibility=hidden -Xlinker=-rpath=${toolkit}/lib64,--no-undefined
      -Iinclude -Isrc src/nn/cuda/backend.cu -lcublas -o ${cuda_module}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} VERBATIM)
  add_custom_target(wayfare_cuda ALL DEPENDS ${cuda_module})
  install(FILES ${cuda_module} TYPE LIB)
  file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_target_properties(wayfare wayfare_shared PROPERTIES
    BUILD_RPATH ${PROJECT_BINARY_DIR} INSTALL_RPATH "$ORIGIN;$ORIGIN/${libraries}")
endif()

if(NOT WAYFARE_TESTS)
  return()
endif()

# The driver maps memory where AddressSanitizer would keep a gap.
set_tests_properties(test_cuda PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT
  "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}:$ENV{LD_LIBRARY_PATH};ASAN_OPTIONS=protect_shadow_gap=0")

enable_language(CXX)
add_library(emulated_cuda MODULE tests/emulation/device.cpp)
target_include_directories(emulated_cuda PRIVATE tests/emulation)
# Its fibres change stacks behind the back of the sanitizers.
target_compile_options(emulated_cuda PRIVATE -O1 -g0 -fno-strict-aliasing
  -fno-sanitize=all -Wno-unknown-pragmas -Wno-missing-field-initializers)
target_link_options(emulated_cuda PRIVATE -fno-sanitize=all)
set_target_properties(emulated_cuda PROPERTIES CXX_STANDARD 20 CXX_VISIBILITY_PRESET hidden
  OUTPUT_NAME wayfare_cuda LIBRARY_OUTPUT_DIRECTORY emulation)
add_test(NAME test_cuda_emulated COMMAND test_cuda --required)
set_tests_properties(test_cuda_emulated PROPERTIES
  ENVIRONMENT LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/emulation)
