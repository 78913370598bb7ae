sconce_add_tests(showcase Sconce::bake)
target_compile_definitions(test_showcase PRIVATE SHOWCASE_PROGRAM="$<TARGET_FILE:showcase>")
add_dependencies(test_showcase showcase)
