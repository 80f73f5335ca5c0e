# The outside libraries, with the oldest version of each that has what ingot calls. Both Debian and
# conda-forge package them all, so that a user without root can build. docs/guide/install.md has the list.
include(CheckCSourceCompiles)

# ingot_compiles(VARIABLE SOURCE INCLUDE_FOLDERS...): asks the headers themselves, on every run.
function(ingot_compiles variable source)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_REQUIRED_INCLUDES ${ARGN})
  unset(${variable} CACHE)
  check_c_source_compiles("${source}\nint ingot_check(void);" ${variable})
endfunction()

set(oldest_compiler_GNU 8)
set(oldest_compiler_Clang 10)
if(CMAKE_C_COMPILER_VERSION VERSION_LESS "${oldest_compiler_${CMAKE_C_COMPILER_ID}}")
  message(FATAL_ERROR "The compiler is ${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}; "
    "ingot needs ${oldest_compiler_${CMAKE_C_COMPILER_ID}} or later")
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(PETSC REQUIRED IMPORTED_TARGET PETSc>=3.17)
ingot_compiles(INGOT_PETSC_FITS "#include <petscconf.h>
#if defined PETSC_USE_COMPLEX || !defined PETSC_USE_REAL_DOUBLE
#error
#endif" ${PETSC_INCLUDE_DIRS})
if(NOT INGOT_PETSC_FITS)
  message(FATAL_ERROR "The PETSc in ${PETSC_PREFIX} has the wrong scalars; ingot needs real ones "
    "in double precision")
endif()
pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET cairo>=1.16)
pkg_check_modules(CRYPTO REQUIRED IMPORTED_TARGET libcrypto>=1.1)
pkg_check_modules(CURL REQUIRED IMPORTED_TARGET libcurl>=7.66)
pkg_check_modules(EXPAT REQUIRED IMPORTED_TARGET expat>=2.2)
pkg_check_modules(PNG REQUIRED IMPORTED_TARGET libpng>=1.6)
pkg_check_modules(POPT REQUIRED IMPORTED_TARGET popt>=1.16)
pkg_check_modules(SPGLIB REQUIRED IMPORTED_TARGET spglib) # Debian's file states no version
pkg_check_modules(UCHARDET REQUIRED IMPORTED_TARGET uchardet>=0.0.6)
pkg_check_modules(XC REQUIRED IMPORTED_TARGET libxc>=5.0)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash>=0.8)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1>=0.2)
pkg_check_modules(ZIP REQUIRED IMPORTED_TARGET libzip>=1.5)
ingot_compiles(INGOT_SPGLIB_FITS "#include <spglib.h>
int (*newest_call)(void) = spg_get_micro_version;" ${SPGLIB_INCLUDE_DIRS})
if(NOT INGOT_SPGLIB_FITS)
  message(FATAL_ERROR "The spglib in ${SPGLIB_PREFIX} is too old; ingot needs 1.9 or later")
endif()

find_package(MPI 3.0 REQUIRED COMPONENTS C)
set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C HL)
# HDF5_IS_PARALLEL will not do: CMake 3 takes every HDF5 2 for serial.
ingot_compiles(INGOT_HDF5_FITS "#include <H5pubconf.h>
#ifndef H5_HAVE_PARALLEL
#error
#endif" ${HDF5_INCLUDE_DIRS})
if(NOT INGOT_HDF5_FITS)
  message(FATAL_ERROR "The HDF5 in ${HDF5_INCLUDE_DIRS} is serial; ingot needs one built with MPI")
endif()

# Fedora's OpenBLAS has no pkg-config file, so that gives only hints.
pkg_check_modules(OPENBLAS QUIET openblas)
find_library(OPENBLAS_LIBRARY openblas HINTS ${OPENBLAS_LIBRARY_DIRS} REQUIRED)
find_path(OPENBLAS_HEADERS openblas_config.h HINTS ${OPENBLAS_INCLUDE_DIRS}
  PATH_SUFFIXES openblas openblas-pthread REQUIRED)
file(STRINGS ${OPENBLAS_HEADERS}/openblas_config.h openblas_version REGEX "define OPENBLAS_VERSION")
string(REGEX MATCH "[0-9]+\\.[0-9.]+" openblas_version "${openblas_version}")
if(openblas_version VERSION_LESS 0.3.7)
  message(FATAL_ERROR "The OpenBLAS in ${OPENBLAS_HEADERS} is ${openblas_version}; ingot needs 0.3.7 or later")
endif()
add_library(openblas::openblas INTERFACE IMPORTED)
target_include_directories(openblas::openblas INTERFACE ${OPENBLAS_HEADERS})
target_link_libraries(openblas::openblas INTERFACE ${OPENBLAS_LIBRARY})

# LAPACKE lies beside OpenBLAS, or inside it.
get_filename_component(openblas_folder ${OPENBLAS_LIBRARY} DIRECTORY)
find_library(LAPACKE_LIBRARY NAMES lapacke openblas HINTS ${openblas_folder} REQUIRED)
add_library(lapacke::lapacke INTERFACE IMPORTED)
target_link_libraries(lapacke::lapacke INTERFACE ${LAPACKE_LIBRARY} openblas::openblas)

# The other libraries' folders may hold GNU libiconv's iconv.h, as a conda prefix does. That hides
# the C library's, and needs its own library.
ingot_compiles(Iconv_IS_BUILT_IN "#include <iconv.h>
#ifdef _LIBICONV_VERSION
#error
#endif" ${HDF5_INCLUDE_DIRS} ${MPI_C_INCLUDE_DIRS} ${CRYPTO_INCLUDE_DIRS})
find_package(Iconv REQUIRED)
