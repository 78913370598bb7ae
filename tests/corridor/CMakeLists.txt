sconce_add_tests(corridor ONE_PROCESS corridor_game Sconce::bake Sconce::platform)
target_compile_definitions(test_corridor PRIVATE CORRIDOR_ART_PROGRAM="$<TARGET_FILE:corridor_art>")
add_dependencies(test_corridor corridor_art)
