sconce_add_tests(io sconce_io_import nlohmann_json::nlohmann_json)
