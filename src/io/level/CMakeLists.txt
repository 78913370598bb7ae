# stb and tinygltf are compiled here from their headers, so that a game needs no shared library for them.
sconce_add_layer(io_level PUBLIC sconce_scene PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(sconce_io_level SYSTEM PRIVATE ${stb_INCLUDE_DIRS})
set_source_files_properties(libraries/tinygltf.cpp PROPERTIES COMPILE_OPTIONS -O1) # Builds in half the time.
