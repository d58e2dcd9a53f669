# A user's project: builds SOURCE against each of the installed libraries.
cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES C)
find_package(wayfare REQUIRED)

add_executable(shared ${SOURCE})
target_link_libraries(shared PRIVATE wayfare::wayfare)
add_executable(static ${SOURCE})
target_link_libraries(static PRIVATE wayfare::static)
