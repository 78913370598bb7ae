sconce_add_layer(io_level PUBLIC sconce_scene PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
    $<BUILD_INTERFACE:sconce_headers::stb> $<BUILD_INTERFACE:sconce_headers::tinygltf>)
set_source_files_properties(libraries/tinygltf.cpp PROPERTIES COMPILE_OPTIONS -O1) # Builds in half the time.
