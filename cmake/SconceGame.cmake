# Builds one main() for the desktop or, under Emscripten, for the browser. docs/shipping.md describes it.
# The global property SCONCE_GAME_PAGE names the folder of the browser's page.
#
#   sconce_add_game(NAME SOURCES file... [LINK target...] [ASSETS folder] [LEVELS scene...] [BAKE_OPTIONS option...]
#                   [FOLDER folder])
function(sconce_add_game name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "ASSETS;FOLDER" "SOURCES;LINK;LEVELS;BAKE_OPTIONS")
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
        message(FATAL_ERROR "sconce_add_game takes a name, SOURCES, LINK, ASSETS, LEVELS, BAKE_OPTIONS and FOLDER")
    endif()
    if(NOT arg_FOLDER)
        set(arg_FOLDER dist)
    endif()
    cmake_path(ABSOLUTE_PATH arg_FOLDER BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LINK} Sconce::runtime Sconce::platform)
    # An expression keeps a generator of several configurations from adding a folder for each.
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "$<1:${arg_FOLDER}>")

    set(steps)
    set(levels)
    foreach(scene IN LISTS arg_LEVELS)
        cmake_path(ABSOLUTE_PATH scene)
        cmake_path(GET scene STEM LAST_ONLY stem)
        set(baked ${CMAKE_CURRENT_BINARY_DIR}/${name}-baked/${stem})
        if(baked IN_LIST levels)
            message(FATAL_ERROR "sconce_add_game: two of the LEVELS are named ${stem}")
        endif()
        list(APPEND levels ${baked})
        list(APPEND steps COMMAND Sconce::sconce bake ${scene} -o ${baked} ${arg_BAKE_OPTIONS})
    endforeach()
    if(arg_ASSETS)
        cmake_path(ABSOLUTE_PATH arg_ASSETS NORMALIZE)
    endif()
    if(EMSCRIPTEN)
        get_property(page GLOBAL PROPERTY SCONCE_GAME_PAGE)
        set_target_properties(${name} PROPERTIES OUTPUT_NAME game SUFFIX .js)
        target_link_options(${name} PRIVATE -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sINVOKE_RUN=0 -sFORCE_FILESYSTEM
            -sEXPORTED_RUNTIME_METHODS=FS,callMain -sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sALLOW_MEMORY_GROWTH)
        list(APPEND steps COMMAND ${CMAKE_COMMAND} -E make_directory ${arg_FOLDER}
            COMMAND ${CMAKE_COMMAND} -E copy ${page}/index.html ${page}/start.js ${arg_FOLDER})
    elseif(NOT arg_ASSETS AND NOT levels)
        return()
    endif()
    # It runs in every build, since only a bake knows which files a level reads. An unchanged one takes a moment.
    list(JOIN levels "|" levels)
    add_custom_target(${name}_assets ${steps}
        COMMAND ${CMAKE_COMMAND} "-DASSETS=${arg_ASSETS}" "-DLEVELS=${levels}" "-DFOLDER=${arg_FOLDER}"
            -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/SconceGameAssets.cmake
        USES_TERMINAL VERBATIM)
    add_dependencies(${name} ${name}_assets)
endfunction()
