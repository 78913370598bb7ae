sconce_add_tests(apps sconce_io_import nlohmann_json::nlohmann_json)
add_dependencies(test_apps sconce)
