# The methods. A word here is all the registration that one needs. Of several that have a column a
# search takes the first, so a new one goes at the end.
set(methods properties phases hardness indent calphad kkr sro describe window solidify strength
  microstructure weigh)
list(TRANSFORM methods PREPEND methods/ OUTPUT_VARIABLE method_folders)

# The layers, lowest first (docs/reference/architecture.md). A folder's module.cmake says what it uses.
set(folders
  base
  chem io space learn plot databases
  physics/atom physics/crystal physics/order physics/kkr physics/calphad
  run
  present/export present/figures present/report
  supervised
  ${method_folders} methods
  workflows/design workflows/supercell workflows/campaign workflows/analysis
  api)
foreach(folder IN LISTS folders)
  ingot_declare(${folder})
endforeach()

# SOVERSION rises whenever programs must be compiled again, as when a public structure grows.
add_library(libingot SHARED)
target_link_libraries(libingot PRIVATE ingot_api PUBLIC MPI::MPI_C)
target_include_directories(libingot INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set_target_properties(libingot PROPERTIES OUTPUT_NAME ingot VERSION 1.${PROJECT_VERSION}
  EXPORT_NAME ingot SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The program is a client of the library, and sees only its public headers.
file(GLOB program_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(ingot ${program_sources})
target_link_libraries(ingot PRIVATE libingot PkgConfig::POPT)
set_target_properties(ingot PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/install.cmake)

set(reference ${PROJECT_SOURCE_DIR}/docs/reference)
add_custom_target(reference COMMAND ingot --manual=commands >${reference}/commands.md
  COMMAND ingot --manual=columns >${reference}/columns.md)
