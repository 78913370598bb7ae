# Leaves the npm package in package/, at the top of the build folder, ready for `npm pack`.
set(package ${PROJECT_BINARY_DIR}/package)

# Makes wasm/NAME.js and wasm/NAME.wasm. Further arguments go to the linker.
function(sconce_link_module name)
    add_executable(${name})
    target_link_libraries(${name} PRIVATE sconce)
    set_target_properties(${name} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${package}/wasm LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/bridge.js)
    # Above -O1 the linker runs Binaryen, whose build in conda-forge is too old for this compiler.
    target_link_options(${name} PRIVATE -O1 -Wl,--compress-relocations,--strip-debug,--wrap=mmap
        --js-library=${CMAKE_CURRENT_SOURCE_DIR}/bridge.js -sMODULARIZE -sEXPORT_ES6 -sINVOKE_RUN=0 -sEXIT_RUNTIME
        -sEXPORTED_RUNTIME_METHODS=callMain,ENV,FS -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=4MB
        -sDYNAMIC_EXECUTION=0 ${ARGN})
endfunction()

# With one lock on the heap, as the default allocator has, more cores would soon stop helping.
sconce_link_module(threads -pthread -sPROXY_TO_PTHREAD -sMALLOC=mimalloc -Wno-pthreads-mem-growth
    -sENVIRONMENT=node,web,worker -lnodefs.js)

# mimalloc takes its memory from emmalloc, which lets a request that ends past 4 GB wrap round and overwrite the start.
file(READ ${EMSCRIPTEN_ROOT_PATH}/system/lib/emmalloc.c emmalloc)
set(wraps "if (payloadStartPtrAligned + size > payloadEndPtr)")
string(FIND "${emmalloc}" "${wraps}" found)
if(found EQUAL -1)
    message(FATAL_ERROR "This Emscripten's emmalloc.c differs. If its attempt_allocate cannot wrap, delete this patch.")
endif()
string(REPLACE "${wraps}" "if (payloadStartPtrAligned < payloadStartPtr ||
    (uint64_t)(uintptr_t)payloadStartPtrAligned + size > (uintptr_t)payloadEndPtr)" emmalloc "${emmalloc}")
file(GENERATE OUTPUT emmalloc.c CONTENT "${emmalloc}")
add_library(emmalloc OBJECT ${CMAKE_CURRENT_BINARY_DIR}/emmalloc.c)
target_compile_definitions(emmalloc PRIVATE EMMALLOC_NO_STD_EXPORTS)
target_compile_options(emmalloc PRIVATE -pthread -fno-builtin -w)
target_link_libraries(threads PRIVATE emmalloc)

# For a page whose host sends no headers that allow shared memory.
sconce_link_module(single -sENVIRONMENT=web,worker)

configure_file(package.json.in ${package}/package.json)

# The licences of all that is compiled in.
set(notices "")
file(GLOB licences ${SCONCE_LIBRARY_SOURCES}/*/LICENSE* ${SCONCE_LIBRARY_SOURCES}/*/COPYING)
foreach(headers libcli11 libeigen3 libfast-float libfmt libglm libstb libtinyexr libtinygltf libutfcpp libxxhash
        nlohmann-json3)
    list(APPEND licences /usr/share/doc/${headers}-dev/copyright)
endforeach()
foreach(licence IN LISTS licences ITEMS ${EMSCRIPTEN_ROOT_PATH}/LICENSE
        ${EMSCRIPTEN_ROOT_PATH}/system/lib/libcxx/LICENSE.TXT ${EMSCRIPTEN_ROOT_PATH}/system/lib/mimalloc/LICENSE)
    cmake_path(GET licence PARENT_PATH folder)
    cmake_path(GET folder FILENAME library)
    file(READ ${licence} text)
    string(APPEND notices "==== ${library}\n\n${text}\n")
endforeach()
file(WRITE ${package}/NOTICES "${notices}")

set(folders bin lib page light three babylon playcanvas)
set(copies "")
foreach(folder IN LISTS folders)
    list(APPEND copies COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${folder})
endforeach()
add_custom_target(npm_package ALL VERBATIM WORKING_DIRECTORY ${package}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${folders} player
    ${copies}
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/node_modules/meshoptimizer/meshopt_decoder.mjs
        vendor/meshopt_decoder.js
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/build/web/player player
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/docs/your-engine.md
        ${PROJECT_SOURCE_DIR}/docs/interchange.md .
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/docs/npm.md README.md)
