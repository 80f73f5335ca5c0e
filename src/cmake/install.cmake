# What `cmake --install` and `cpack` deliver.
include(CMakePackageConfigHelpers)

# The build has the installed search path, and $ORIGIN finds the library beside the program there.
# CMake would pad a path of the build's own with empty entries, which stand for the current folder.
set_target_properties(ingot libingot PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
  BUILD_WITH_INSTALL_RPATH ON)
file(RELATIVE_PATH libraries_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_property(TARGET ingot APPEND PROPERTY INSTALL_RPATH $ORIGIN $ORIGIN/${libraries_from_programs})
install(TARGETS ingot)
install(TARGETS libingot EXPORT ingot INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../include/ingot TYPE INCLUDE)
install(DIRECTORY ../inputs ../jobscripts DESTINATION ${CMAKE_INSTALL_DATADIR}/ingot USE_SOURCE_PERMISSIONS)
install(FILES ../README.md ../LICENSE ../CHANGELOG.md ../CITATION.cff TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)
install(FILES cli/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ingot)

install(CODE "execute_process(COMMAND \"$<TARGET_FILE:ingot>\" --manual
  OUTPUT_FILE \"${PROJECT_BINARY_DIR}/ingot.1\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${PROJECT_BINARY_DIR}/ingot.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ingot)
install(EXPORT ingot NAMESPACE ingot:: FILE ingot-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(ingot-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/ingot-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/ingot-config-version.cmake DESTINATION ${package_folder})

# Paths count from the .pc file, so that the prefix may be chosen when installing.
file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM MPI_C_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE mpi_includes)
list(JOIN mpi_includes " " mpi_includes)
list(JOIN MPI_C_LIBRARIES " " mpi_libraries)
configure_file(cmake/ingot.pc.in ingot.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ingot.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The ingot developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What no shared library shows: Open MPI's run-time, a font, and the headers that ingot's include.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libopenmpi-dev)
include(CPack)
