# find_package(wayfare) gives the targets wayfare::wayfare (shared) and wayfare::static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/wayfare-targets.cmake)
