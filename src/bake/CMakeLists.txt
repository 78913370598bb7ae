sconce_add_layer(bake PUBLIC sconce_scene
    PRIVATE embree TBB::tbb $<BUILD_INTERFACE:Eigen3::Eigen> meshoptimizer::meshoptimizer astcenc::astcenc
    ZLIB::ZLIB ${CMAKE_DL_LIBS})
target_compile_definitions(sconce_bake PRIVATE GLM_FORCE_INLINE) # Left to itself, GCC calls vector arithmetic.
# No complex product here is ever infinite, and checking for that costs more than the product.
set_source_files_properties(unwrap/charting/flatten.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-fcx-limited-range>)
target_include_directories(sconce_bake SYSTEM PRIVATE ${stb_INCLUDE_DIRS} ${libxxhash_INCLUDE_DIRS})

file(GLOB_RECURSE baker_sources CONFIGURE_DEPENDS *.?pp ../core/*.?pp ../assets/*.?pp ../scene/*.?pp ../../include/*.hpp)
# The cache's keys hold all that is compiled in. stb has no version, so its sources are hashed too.
find_file(SCONCE_STB_DXT stb_dxt.h HINTS ${stb_INCLUDE_DIRS} NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_file(SCONCE_STB_RESIZE stb_image_resize.h HINTS ${stb_INCLUDE_DIRS} NO_CMAKE_FIND_ROOT_PATH REQUIRED)
list(APPEND baker_sources ${SCONCE_STB_DXT} ${SCONCE_STB_RESIZE})
set(baker_tools ${CMAKE_CXX_COMPILER_VERSION} ${CMAKE_SYSTEM_PROCESSOR} ${embree_VERSION} ${Eigen3_VERSION}
    ${glm_VERSION} ${TBB_VERSION} ${meshoptimizer_VERSION} ${astcenc_VERSION} ${library_archives})
set(version_header ${CMAKE_CURRENT_BINARY_DIR}/baker_version.hpp)
add_custom_command(OUTPUT ${version_header} DEPENDS ${baker_sources} COMMENT "Hashing the baker's sources" VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DSOURCES=${baker_sources}" "-DTOOLS=${baker_tools}" -DOUTPUT=${version_header}
        -P ${PROJECT_SOURCE_DIR}/cmake/BakerVersion.cmake)
target_sources(sconce_bake PRIVATE ${version_header})
set_source_files_properties(cache/cache.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})
