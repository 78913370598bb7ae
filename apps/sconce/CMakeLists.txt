file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
sconce_add_program(sconce INTERNAL SOURCES ${sources}
    LINK Sconce::runtime Sconce::bake Sconce::export Sconce::platform
        CLI11::CLI11 nlohmann_json::nlohmann_json PkgConfig::imgui PkgConfig::libpng)
file(RELATIVE_PATH player ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/sconce/player)
target_compile_definitions(sconce PRIVATE SCONCE_VERSION="${PROJECT_VERSION}" SCONCE_INSTALLED_PLAYER="${player}")
set_target_properties(sconce PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

option(SCONCE_MPI "Let `sconce bake` run under mpirun, if MPI is installed" ON)
if(SCONCE_MPI)
    # Unlike find_package(MPI), this notices an MPI that was installed after the first build.
    pkg_check_modules(mpi QUIET mpi-c)
endif()
if(SCONCE_MPI AND mpi_FOUND)
    set_source_files_properties(team.cpp PROPERTIES COMPILE_DEFINITIONS "SCONCE_MPI;OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX"
        COMPILE_OPTIONS "${mpi_CFLAGS}")
    target_link_libraries(sconce PRIVATE ${mpi_LINK_LIBRARIES})
endif()
