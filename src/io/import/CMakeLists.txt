sconce_add_layer(io_import PUBLIC sconce_io_level PRIVATE nlohmann_json::nlohmann_json tinyexr::tinyexr)
