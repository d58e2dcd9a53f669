# The command, the header, both libraries, and the files by which pkg-config and CMake find them.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/wayfare)

install(TARGETS wayfare)
install(FILES include/wayfare.h TYPE INCLUDE)
install(TARGETS wayfare_shared wayfare_static EXPORT wayfare-targets
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT wayfare-targets NAMESPACE wayfare:: DESTINATION ${package_folder})

write_basic_package_version_file(wayfare-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/wayfare-config.cmake ${PROJECT_BINARY_DIR}/wayfare-config-version.cmake
  DESTINATION ${package_folder})

# Paths are relative to the file, so that they hold under `cmake --install --prefix`.
file(RELATIVE_PATH headers_from_pkgconfig
  ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/wayfare.pc.in wayfare.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/wayfare.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
