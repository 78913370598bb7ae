sconce_add_layer(io_level PUBLIC sconce_scene PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
    $<BUILD_INTERFACE:sconce_headers::tinygltf>)
set_source_files_properties(libraries/tinygltf.cpp PROPERTIES COMPILE_OPTIONS -O1) # Builds in half the time.
if(NOT SCONCE_RUNTIME_ONLY)
    target_link_libraries(sconce_io_level PRIVATE ${libutf8proc_LINK_LIBRARIES})
    target_include_directories(sconce_io_level SYSTEM PRIVATE ${libutf8proc_INCLUDE_DIRS})
    target_compile_definitions(sconce_io_level PRIVATE SCONCE_UTF8PROC)
endif()

set(private ${CMAKE_CURRENT_BINARY_DIR}/private)
sconce_write_private_names(${SCONCE_stb_image_h}/stb_image.h STBIDEF ${private}/stb_image.h)
sconce_write_private_names(${SCONCE_stb_image_h}/stb_image_write.h STBIWDEF ${private}/stb_image_write.h)
target_include_directories(sconce_io_level SYSTEM PRIVATE ${private})
