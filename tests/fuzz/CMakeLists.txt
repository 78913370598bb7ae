sconce_add_tests(fuzz sconce_authoring sconce_world nlohmann_json::nlohmann_json)

# The same subjects and mutations under libFuzzer, which brings its own main().
if(SCONCE_FUZZ)
    sconce_add_program(fuzzer SOURCES fuzzer.cpp mutate.cpp subjects.cpp
        LINK test_support sconce_authoring sconce_world nlohmann_json::nlohmann_json)
    target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
