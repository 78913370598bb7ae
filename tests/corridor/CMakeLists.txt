if(NOT TARGET corridor)
    return()
endif()
sconce_add_tests(corridor ONE_PROCESS corridor_game Sconce::platform)
target_compile_definitions(test_corridor PRIVATE
    BUILD_FOLDER="${PROJECT_BINARY_DIR}" CORRIDOR_PROGRAM="$<TARGET_FILE:corridor>")
add_dependencies(test_corridor corridor corridor_art sconce)
