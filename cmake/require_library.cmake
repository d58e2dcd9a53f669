# Sets <prefix>_LIBRARY and <prefix>_INCLUDE_DIR, or adds the package to those that are missing.
function(require_library prefix library header package)
  find_library(${prefix}_LIBRARY ${library})
  find_path(${prefix}_INCLUDE_DIR ${header})
  if(NOT ${prefix}_LIBRARY OR NOT ${prefix}_INCLUDE_DIR)
    set(missing_packages ${missing_packages} ${package} PARENT_SCOPE)
  endif()
endfunction()

# Call it once everything has been looked for, so that one message names it all.
function(stop_if_packages_are_missing)
  if(missing_packages)
    list(JOIN missing_packages " " names)
    message(FATAL_ERROR "Wayfare needs packages that are missing. On Debian, run:\n"
      "  apt-get install ${names}")
  endif()
endfunction()
