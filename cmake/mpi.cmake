# Training under mpirun. Only this module links MPI, and the command loads it under a launcher.
if(WAYFARE_MPI AND NOT SKBUILD)
  find_package(MPI 3.0 QUIET COMPONENTS C)
endif()
if(NOT MPI_C_FOUND)
  return()
endif()

add_library(wayfare_mpi MODULE cli/mpi/module.c)
target_link_libraries(wayfare_mpi PRIVATE MPI::MPI_C)
set_target_properties(wayfare_mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
add_dependencies(wayfare wayfare_mpi)
install(TARGETS wayfare_mpi DESTINATION ${CMAKE_INSTALL_LIBDIR}/wayfare)

file(RELATIVE_PATH module_from_command
  ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/wayfare)
set_source_files_properties(cli/launcher.c PROPERTIES COMPILE_DEFINITIONS
  "WF_MPI_MODULE=\"libwayfare_mpi.so\";WF_MPI_FOLDER=\"${module_from_command}\"")
