# The extension wayfare._core. In a checkout it lands in python/wayfare and uses the build's shared
# library. A wheel has a library of its own, which also holds the command.
file(GLOB extension_sources CONFIGURE_DEPENDS python/extension/*.c)
# The library does not export these small helpers.
add_library(wayfare_python MODULE ${extension_sources}
  src/base/parallel.c src/base/status.c src/model/labels.c src/policy/default_model.c)
target_include_directories(wayfare_python SYSTEM PRIVATE
  ${Python_INCLUDE_DIRS} ${Python_NumPy_INCLUDE_DIRS})
target_link_libraries(wayfare_python PRIVATE Threads::Threads m)
set_target_properties(wayfare_python PROPERTIES PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so)

if(NOT SKBUILD)
  target_link_libraries(wayfare_python PRIVATE wayfare_shared)
  set_target_properties(wayfare_python PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_SOURCE_DIR}/python/wayfare EXCLUDE_FROM_ALL ON)
  return()
endif()

add_library(wayfare_clp MODULE python/wheel/clp.c)
target_link_libraries(wayfare_clp PRIVATE -Wl,--no-as-needed ${CLP_LIBRARY})
set_source_files_properties(src/exact/lp.c PROPERTIES
  COMPILE_DEFINITIONS [[WF_CLP_LIBRARY="$ORIGIN/libwayfare_clp.so"]])

add_library(wayfare_bundle SHARED ${command_sources} $<TARGET_OBJECTS:wayfare_objects>)
set_source_files_properties(cli/main.c PROPERTIES
  COMPILE_DEFINITIONS main=wayfare_main COMPILE_OPTIONS -fvisibility=default)
target_link_libraries(wayfare_bundle PRIVATE ${dependencies} -Wl,-Bsymbolic)
target_link_libraries(wayfare_python PRIVATE wayfare_bundle)

add_executable(wayfare_command python/wheel/command.c)
target_link_libraries(wayfare_command PRIVATE wayfare_bundle)
set_target_properties(wayfare_command PROPERTIES
  OUTPUT_NAME wayfare RUNTIME_OUTPUT_DIRECTORY command)

set(wheel_targets wayfare_python wayfare_bundle wayfare_command wayfare_clp)
set_target_properties(${wheel_targets} PROPERTIES INSTALL_RPATH $ORIGIN)
add_custom_target(wayfare_wheel DEPENDS ${wheel_targets})
install(TARGETS ${wheel_targets} DESTINATION wayfare COMPONENT wheel)
install(FILES python/wheel/_wayfare_command.py DESTINATION . COMPONENT wheel)
