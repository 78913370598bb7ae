sconce_add_layer(export PUBLIC sconce_core PRIVATE sconce_authoring sconce_bake sconce_world
    $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> $<BUILD_INTERFACE:sconce_headers::tinygltf>)
target_include_directories(sconce_export SYSTEM PRIVATE ${libxxhash_INCLUDE_DIRS})
