sconce_add_layer(io_level PUBLIC sconce_scene PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
    $<BUILD_INTERFACE:sconce_headers::tinygltf>)
set_source_files_properties(libraries/tinygltf.cpp PROPERTIES COMPILE_OPTIONS -O1) # Builds in half the time.

set(private ${CMAKE_CURRENT_BINARY_DIR}/private)
sconce_write_private_names(${SCONCE_stb_image_h}/stb_image.h STBIDEF ${private}/stb_image.h)
sconce_write_private_names(${SCONCE_stb_image_h}/stb_image_write.h STBIWDEF ${private}/stb_image_write.h)
target_include_directories(sconce_io_level SYSTEM PRIVATE ${private})
