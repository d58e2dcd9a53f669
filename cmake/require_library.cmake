# Sets <prefix>_LIBRARY and <prefix>_INCLUDE_DIR, or stops with the name of the package to install.
function(require_library prefix library header package)
  find_library(${prefix}_LIBRARY ${library})
  find_path(${prefix}_INCLUDE_DIR ${header})
  if(NOT ${prefix}_LIBRARY OR NOT ${prefix}_INCLUDE_DIR)
    message(FATAL_ERROR "The ${library} library is missing. On Debian, install ${package}.")
  endif()
endfunction()
