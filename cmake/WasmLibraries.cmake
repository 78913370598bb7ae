# No package has the baker's libraries for WebAssembly, so they are built here, from the sources that `./run npm` has
# fetched. Only what Sconce calls is compiled, in large units, which is several times sooner than their own builds.
set(SCONCE_LIBRARY_SOURCES ${PROJECT_SOURCE_DIR}/build/wasm/sources CACHE PATH "What tools/fetch-sources unpacked")
file(STRINGS ${SCONCE_LIBRARY_SOURCES}/versions library_archives)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${SCONCE_LIBRARY_SOURCES}/versions)
set(generated ${PROJECT_BINARY_DIR}/libraries)

# The SSE intrinsics become WebAssembly's SIMD. Code built with -pthread also links without threads.
add_compile_options(-pthread -msimd128 -msse4.1)

# Makes TARGET of the files in FOLDER that match SOURCES but not the regular expression EXCEPT. With JOINED, the files
# of each subfolder are one unit, but for those that match APART.
function(sconce_build_library target folder)
    cmake_parse_arguments(PARSE_ARGV 2 arg JOINED "EXCEPT;APART" "SOURCES;HEADERS;DEFINE;OPTIONS;LINK")
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY ${SCONCE_LIBRARY_SOURCES})
    list(TRANSFORM arg_SOURCES PREPEND ${folder}/)
    list(TRANSFORM arg_HEADERS PREPEND ${folder}/ REGEX "^[^/]")
    file(GLOB names RELATIVE ${folder} ${arg_SOURCES})
    if(arg_EXCEPT)
        list(FILTER names EXCLUDE REGEX ${arg_EXCEPT})
    endif()
    string(MAKE_C_IDENTIFIER ${target} library)
    add_library(${library}_built STATIC)
    foreach(name IN LISTS names)
        target_sources(${library}_built PRIVATE ${folder}/${name})
        if(NOT (arg_APART AND name MATCHES "${arg_APART}"))
            cmake_path(GET name PARENT_PATH subfolder)
            string(MAKE_C_IDENTIFIER "in/${subfolder}" group)
            set_source_files_properties(${folder}/${name} PROPERTIES UNITY_GROUP ${group})
        endif()
    endforeach()
    set_target_properties(${library}_built PROPERTIES
        UNITY_BUILD ${arg_JOINED} UNITY_BUILD_MODE GROUP CXX_STANDARD 17 COMPILE_WARNING_AS_ERROR OFF)
    target_include_directories(${library}_built SYSTEM PUBLIC ${arg_HEADERS})
    target_compile_definitions(${library}_built PRIVATE ${arg_DEFINE})
    target_compile_options(${library}_built PRIVATE -w ${arg_OPTIONS})
    target_link_libraries(${library}_built PRIVATE ${arg_LINK})
    add_library(${target} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(${target} INTERFACE ${library}_built)
endfunction()

sconce_find_headers(CLI11::CLI11 CLI/CLI.hpp)
sconce_find_headers(Eigen3::Eigen Eigen/Core)
target_compile_definitions(Eigen3::Eigen INTERFACE EIGEN_DONT_VECTORIZE) # Its SSE code has x86 assembly in it.
sconce_find_headers(PkgConfig::libxxhash xxhash.h)
sconce_find_headers(PkgConfig::stb stb_dxt.h stb_image_resize.h)
sconce_find_headers(sconce_headers::utf8cpp utf8cpp/utf8.h)

sconce_build_library(TBB::tbb onetbb SOURCES src/tbb/*.cpp HEADERS include OPTIONS -Os
    DEFINE __TBB_BUILD __TBB_SOURCE_DIRECTLY_INCLUDED=1 __TBB_RESUMABLE_TASKS_USE_THREADS=1
        __TBB_EMSCRIPTEN_STACK_SIZE=1048576 EMSCRIPTEN JOINED APART "misc|task_group_context|rtm_" EXCEPT pipeline)
sconce_build_library(meshoptimizer::meshoptimizer meshoptimizer SOURCES src/*.cpp HEADERS src
    EXCEPT "analyzer|clusterizer|stripifier")
sconce_build_library(astcenc::astcenc astc-encoder SOURCES Source/astcenc_*.cpp HEADERS Source JOINED
    APART "quantize|symbolic_physical" DEFINE ASTCENC_SSE=41 OPTIONS -ffp-contract=off)
sconce_build_library(PkgConfig::libutf8proc utf8proc SOURCES utf8proc.c HEADERS .)
sconce_build_library(PkgConfig::libwebp libwebp SOURCES src/dec/*.c src/dsp/*.c src/utils/*.c HEADERS . src
    EXCEPT "enc|cost|ssim|writer|_mips|_msa|_neon" OPTIONS -Os)
sconce_build_library(ZLIB::ZLIB zlib SOURCES *.c contrib/minizip/unzip.c contrib/minizip/ioapi.c
    HEADERS . contrib/minizip EXCEPT ^gz OPTIONS -Os)
sconce_build_library(tinyexr::tinyexr tinyexr SOURCES tinyexr.cc HEADERS . LINK ZLIB::ZLIB
    DEFINE TINYEXR_USE_MINIZ=0 OPTIONS -Os -include zlib.h)
sconce_build_library(pugixml::pugixml pugixml SOURCES src/pugixml.cpp HEADERS src OPTIONS -Os)

block() # Draco's decoder.
    foreach(feature MESH_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER PREDICTIVE_EDGEBREAKER BACKWARDS_COMPATIBILITY)
        string(APPEND features "#define DRACO_${feature}_SUPPORTED\n")
    endforeach()
    file(CONFIGURE OUTPUT ${generated}/draco/draco_features.h CONTENT "${features}")
    set(folders attributes compression compression/* core mesh metadata point_cloud)
    list(TRANSFORM folders REPLACE ".+" src/draco/\\0/*.cc)
    sconce_build_library(draco::draco draco SOURCES ${folders} HEADERS src ${generated} JOINED OPTIONS -Os
        EXCEPT "test|encod|kd_tree|builder|cleanup|equivalent|stripifier")
endblock()

block() # Assimp's four importers.
    set(folder ${SCONCE_LIBRARY_SOURCES}/assimp)
    string(REGEX MATCH "assimp_([0-9]+).([0-9]+).([0-9]+)" _ "${library_archives}")
    set(ASSIMP_VERSION_MAJOR ${CMAKE_MATCH_1})
    set(ASSIMP_VERSION_MINOR ${CMAKE_MATCH_2})
    set(ASSIMP_VERSION_PATCH ${CMAKE_MATCH_3})
    set(ASSIMP_PACKAGE_VERSION 0)
    set(GIT_COMMIT_HASH 0)
    configure_file(${folder}/include/assimp/config.h.in ${generated}/assimp/config.h)
    configure_file(${folder}/include/assimp/revision.h.in ${generated}/assimp/revision.h)
    file(READ ${folder}/code/Common/ImporterRegistry.cpp registry)
    string(REGEX MATCHALL "ASSIMP_BUILD_NO_[A-Z0-9]+_IMPORTER" left_out "${registry}")
    list(FILTER left_out EXCLUDE REGEX "_(FBX|COLLADA|PLY|STL)_")
    set(folders Common Geometry Material PostProcessing AssetLib/Collada AssetLib/FBX AssetLib/Ply AssetLib/STL)
    list(TRANSFORM folders REPLACE ".+" code/\\0/*.cpp)
    file(CONFIGURE OUTPUT ${generated}/stb/stb_image.h CONTENT "") # Only importers that are left out decode images.
    sconce_build_library(assimp::assimp assimp SOURCES ${folders} EXCEPT Export HEADERS include ${generated}
        JOINED APART "FBX(DocumentUtil|Importer|Parser|Util|Tokenizer|BinaryTokenizer)|ComputeUV"
        DEFINE ${left_out} ASSIMP_BUILD_NO_EXPORT ASSIMP_BUILD_NO_OWN_ZLIB
        OPTIONS -Os -I${folder}/code -I${PROJECT_BINARY_DIR}/headers/utf8cpp
        LINK pugixml::pugixml ZLIB::ZLIB)
endblock()

block() # Embree, for single rays and triangles.
    set(folder ${SCONCE_LIBRARY_SOURCES}/embree)
    string(REGEX MATCH "embree_([0-9]+).([0-9]+).([0-9]+)" _ "${library_archives}")
    set(EMBREE_VERSION_MAJOR ${CMAKE_MATCH_1})
    set(EMBREE_VERSION_MINOR ${CMAKE_MATCH_2})
    set(EMBREE_VERSION_PATCH ${CMAKE_MATCH_3})
    math(EXPR EMBREE_VERSION_NUMBER "10000 * ${CMAKE_MATCH_1} + 100 * ${CMAKE_MATCH_2} + ${CMAKE_MATCH_3}")
    set(EMBREE_MAX_INSTANCE_LEVEL_COUNT 1)
    set(EMBREE_CURVE_SELF_INTERSECTION_AVOIDANCE_FACTOR 2.0)
    set(EMBREE_STATIC_LIB ON)
    set(EMBREE_FILTER_FUNCTION ON)
    set(EMBREE_GEOMETRY_TRIANGLE ON)
    # Its sources look for these beside themselves.
    configure_file(${folder}/kernels/config.h.in ${folder}/kernels/config.h)
    configure_file(${folder}/kernels/hash.h.in ${folder}/kernels/hash.h)
    configure_file(${folder}/kernels/rtcore_config.h.in ${folder}/include/embree4/rtcore_config.h)
    sconce_build_library(embree embree HEADERS include LINK TBB::tbb JOINED
        SOURCES common/*/*.cpp kernels/builders/*.cpp kernels/bvh/*.cpp kernels/common/*.cpp
            kernels/geometry/primitive4.cpp kernels/subdiv/*_curve.cpp
        EXCEPT "check_|internal|ppl|subdiv_mesh|builder_(hair|subdiv)|bvh8|hybrid|intersector1.cpp|rtcore_builder"
        APART "tokenstream|rtcore|instance_array|bvh_builder|intersector"
        DEFINE TASKING_TBB EMBREE_TARGET_SSE2 EMBREE_LOWEST_ISA OPTIONS -O3 -fno-strict-aliasing -fno-tree-vectorize)
endblock()
